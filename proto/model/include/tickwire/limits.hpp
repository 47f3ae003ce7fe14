#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds of the protocol itself. Both ends enforce them.
namespace tickwire::limits {

/// Of a game, room, kind or property.
inline constexpr std::size_t name_length = 64;
/// Entity kinds in a schema, and likewise event kinds.
inline constexpr std::size_t kinds = 64;
inline constexpr std::size_t properties_per_kind = 64;
inline constexpr std::size_t entities = 65'536;
/// In one snapshot.
inline constexpr std::size_t chunks = 256;
/// Of one string or bytes value.
inline constexpr std::size_t string_bytes = 4096;
inline constexpr std::size_t list_items = 256;
/// Of frames, ids, integers and quantized numbers: the largest that JavaScript holds exactly.
inline constexpr std::int64_t integer = (std::int64_t{1} << 53) - 1;
inline constexpr std::size_t inputs_per_message = 128;
inline constexpr std::size_t events_per_message = 32;
/// Of a player's events that the game has yet to handle.
inline constexpr std::size_t unconfirmed_events = 256;
inline constexpr std::size_t join_options = 32;
/// Of the events that wait for a client, in the server and again in the client.
inline constexpr std::size_t event_backlog = 4096;
/// Of a whole state as protobuf.
inline constexpr std::size_t state_bytes = std::size_t{4} * 1024 * 1024;
inline constexpr std::size_t client_message_bytes = std::size_t{64} * 1024;
inline constexpr std::size_t server_message_bytes = std::size_t{16} * 1024 * 1024;

}  // namespace tickwire::limits
