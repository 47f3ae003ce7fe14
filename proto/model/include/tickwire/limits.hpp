#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds of the protocol itself. Both ends enforce them.
namespace tickwire::limits {

/// Characters in the name of a game, room, kind or property.
inline constexpr std::size_t name_length = 64;
/// Kinds of entity in a schema. Kinds of event have the same limit.
inline constexpr std::size_t kinds = 64;
/// The fields of a struct have the same limit.
inline constexpr std::size_t properties_per_kind = 64;
/// Values in one record or item, counting each field of each struct.
inline constexpr std::size_t slots_per_kind = 256;
/// Structs, lists and maps inside one another.
inline constexpr std::size_t nesting = 8;
inline constexpr std::size_t enum_values = 1024;
inline constexpr std::size_t entities = 65'536;
/// Chunks in one snapshot.
inline constexpr std::size_t chunks = 1024;
/// Bytes in one string or bytes value, unless it is nested or declares a `max_length`.
inline constexpr std::size_t string_bytes = 4096;
/// Items in a plain list, unless it is nested or declares a `max_length`.
inline constexpr std::size_t list_items = 256;
/// Bytes in a string or bytes value inside a struct, list or map, unless it declares a `max_length`.
inline constexpr std::size_t nested_string_bytes = std::size_t{64} * 1024;
/// The largest `max_length` of a string or bytes value.
inline constexpr std::size_t longest_string = std::size_t{1024} * 1024;
/// Items in any other list or map, and the largest `max_length` of one.
inline constexpr std::size_t longest_list = 65'536;
/// The largest frame, id, integer or quantized number: the largest integer that JavaScript holds exactly.
inline constexpr std::int64_t integer = (std::int64_t{1} << 53) - 1;
inline constexpr std::size_t inputs_per_message = 128;
inline constexpr std::size_t events_per_message = 32;
/// Events from one player that the game has yet to handle.
inline constexpr std::size_t unconfirmed_events = 256;
/// Requests from one player that have yet to be answered.
inline constexpr std::size_t pending_requests = 256;
/// The size of a request's reply, encoded as protobuf.
inline constexpr std::size_t reply_bytes = std::size_t{256} * 1024;
/// Timers in one room, and the size of each timer's data.
inline constexpr std::size_t timers = 4096;
inline constexpr std::size_t timer_bytes = 4096;
inline constexpr std::size_t join_options = 32;
/// The options that a room is created with, and the bytes in all their names and values.
inline constexpr std::size_t room_options = 32;
inline constexpr std::size_t room_option_bytes = 4096;
/// The same for a room's metadata, and for a filter.
inline constexpr std::size_t metadata = 16;
inline constexpr std::size_t metadata_bytes = 1024;
/// Rooms in one page of a list.
inline constexpr std::size_t page_rooms = 500;
/// Events waiting for one client. The server and the client each apply this limit.
inline constexpr std::size_t event_backlog = 4096;
/// The values of the events between two snapshots, encoded as protobuf.
inline constexpr std::size_t event_bytes = std::size_t{512} * 1024;
/// The entities despawned between two snapshots whose last values are sent, and the size of those values.
inline constexpr std::size_t endings = 4096;
inline constexpr std::size_t ending_bytes = std::size_t{512} * 1024;
/// The groups that one player or spectator is in.
inline constexpr std::size_t groups = 16;
/// The size of a whole state, encoded as protobuf.
inline constexpr std::size_t state_bytes = std::size_t{4} * 1024 * 1024;
inline constexpr std::size_t client_message_bytes = std::size_t{64} * 1024;
inline constexpr std::size_t server_message_bytes = std::size_t{16} * 1024 * 1024;

}  // namespace tickwire::limits
