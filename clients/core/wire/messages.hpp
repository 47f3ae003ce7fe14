#pragma once

#include "clients/core/wire/schema.hpp"
#include "proto/codec/chunk.hpp"
#include "proto/codec/quantize.hpp"
#include "proto/model/values/owned.hpp"

#include <tickwire/client_options.hpp>
#include <tickwire/client_status.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// The messages of client.proto and state.proto, which document their fields. A new field is a member and its
/// entry in the table beneath.
namespace tickwire::wire {

template <>
inline constexpr auto fields<Quantized> =
    std::tuple{field<Encoding::sint64>(1, &Quantized::numbers), field(2, &Quantized::blobs)};

template <>
inline constexpr auto fields<Owned> = std::tuple{field(1, &Owned::id), field(2, &Owned::numbers)};

/// An entry of a protobuf map is a message of its key and its value.
template <>
inline constexpr auto fields<JoinOption> =
    std::tuple{field(1, &JoinOption::name), field(2, &JoinOption::value)};

struct Resume {
    std::string token;
    std::uint64_t epoch = 0;
    std::uint64_t last_event = 0;
    std::uint32_t attempt = 0;
    std::uint32_t takeovers = 0;
};
template <>
inline constexpr auto fields<Resume> =
    std::tuple{field(1, &Resume::token), field(2, &Resume::epoch), field(3, &Resume::last_event),
               field(4, &Resume::attempt), field(5, &Resume::takeovers)};

struct RoomSettings {
    std::vector<JoinOption> options;
    bool unlisted = false;
    bool open_to_quick_join = false;
};
template <>
inline constexpr auto fields<RoomSettings> =
    std::tuple{field(1, &RoomSettings::options), field(2, &RoomSettings::unlisted),
               field(3, &RoomSettings::open_to_quick_join)};

struct Join {
    std::uint32_t protocol_version = 0;
    std::string game;
    std::string room;
    bool spectator = false;
    std::vector<JoinOption> options;
    std::optional<Resume> resume;
    std::string token;
    std::uint64_t capabilities = 0;
    bool returns = false;
    std::optional<RoomSettings> create;
    bool must_exist = false;
    std::vector<JoinOption> filter;
    std::string reservation;
};
template <>
inline constexpr auto fields<Join> = std::tuple{field(1, &Join::protocol_version),
                                                field(2, &Join::game),
                                                field(3, &Join::room),
                                                field(4, &Join::spectator),
                                                field(6, &Join::options),
                                                field(7, &Join::resume),
                                                field(8, &Join::token),
                                                field(9, &Join::capabilities),
                                                field(10, &Join::returns),
                                                field(11, &Join::create),
                                                field(12, &Join::must_exist),
                                                field(13, &Join::filter),
                                                field(15, &Join::reservation)};

struct Input {
    Quantized values;
    std::uint64_t seen = 0;
    Frame frame = 0;
    std::vector<std::uint32_t> presses;
    std::vector<std::int64_t> leads;
    std::vector<std::int64_t> drawn;
};
template <>
inline constexpr auto fields<Input> = std::tuple{field(1, &Input::values),
                                                 field(2, &Input::seen),
                                                 field(3, &Input::frame),
                                                 field(4, &Input::presses),
                                                 field<Encoding::sint64>(14, &Input::leads),
                                                 field<Encoding::sint64>(15, &Input::drawn)};

struct Answer {
    std::uint64_t request = 0;
    std::optional<std::string> failure;
    bool is_lost = false;
};
template <>
inline constexpr auto fields<Answer> =
    std::tuple{field(1, &Answer::request), field(2, &Answer::failure), field(3, &Answer::is_lost)};

struct Event {
    std::uint32_t kind = 0;
    Quantized values;
    Frame frame = 0;
    bool is_request = false;
    std::optional<Answer> answer;
    std::uint64_t seen = 0;
};
template <>
inline constexpr auto fields<Event> =
    std::tuple{field(1, &Event::kind),       field(2, &Event::values), field(3, &Event::frame),
               field(4, &Event::is_request), field(5, &Event::answer), field(6, &Event::seen)};

/// `Inputs` and `Events`: items with consecutive numbers.
template <class Item>
struct Batch {
    std::uint64_t first = 0;
    std::vector<Item> items;
};
template <class Item>
inline constexpr auto fields<Batch<Item>> =
    std::tuple{field(1, &Batch<Item>::first), field(2, &Batch<Item>::items)};

struct Update {
    std::uint64_t snapshots_received = 0;
    bool wants_keyframe = false;
    Batch<Input> inputs;
    std::uint32_t ping = 0;
    Batch<Event> events;
    std::uint32_t later_welcomes = 0;
    std::vector<double> camera;
    std::string packed_inputs;
    bool leaves = false;
};
template <>
inline constexpr auto fields<Update> = std::tuple{field(1, &Update::snapshots_received),
                                                  field(2, &Update::wants_keyframe),
                                                  field(3, &Update::inputs),
                                                  field(4, &Update::ping),
                                                  field(5, &Update::events),
                                                  field(6, &Update::later_welcomes),
                                                  field(7, &Update::camera),
                                                  field(8, &Update::packed_inputs),
                                                  field(9, &Update::leaves)};

struct Welcome {
    Schema schema;
    int tick_rate = 0;
    int send_every = 0;
    std::string room;
    PlayerId player = 0;
    std::uint64_t epoch = 0;
    std::string resume_token;
    std::uint64_t last_event = 0;
    bool events_lost = false;
    bool restarted = false;
    std::uint64_t capabilities = 0;
    EntityId first_entity = 0;
    std::uint32_t seed = 0;
    bool rewinds = false;
    std::uint32_t takeovers = 0;
    std::uint64_t inputs_before = 0;
    std::uint64_t events_before = 0;
    std::vector<JoinOption> options;
    bool unlisted = false;

    /// The result has not been checked.
    [[nodiscard]] RoomInfo room_info() const {
        return {room, to_model(schema), {tick_rate, send_every}, player};
    }
};
template <>
inline constexpr auto fields<Welcome> = std::tuple{field(1, &Welcome::schema),
                                                   field(2, &Welcome::tick_rate),
                                                   field(3, &Welcome::send_every),
                                                   field(4, &Welcome::room),
                                                   field(5, &Welcome::player),
                                                   field(6, &Welcome::epoch),
                                                   field(7, &Welcome::resume_token),
                                                   field(8, &Welcome::last_event),
                                                   field(9, &Welcome::events_lost),
                                                   field(10, &Welcome::restarted),
                                                   field(11, &Welcome::capabilities),
                                                   field(12, &Welcome::first_entity),
                                                   field<Encoding::fixed32>(13, &Welcome::seed),
                                                   field(14, &Welcome::takeovers),
                                                   field(15, &Welcome::rewinds),
                                                   field(16, &Welcome::inputs_before),
                                                   field(17, &Welcome::events_before),
                                                   field(18, &Welcome::options),
                                                   field(19, &Welcome::unlisted)};

struct Personal {
    EntityId avatar = 0;
    std::uint64_t last_input = 0;
    std::uint32_t spare_inputs = 0;
    std::uint64_t last_event_handled = 0;
    std::vector<Owned> owned;
    std::int64_t lateness = 0;
    bool ignores_inputs = false;
};
template <>
inline constexpr auto fields<Personal> =
    std::tuple{field(1, &Personal::avatar),        field(2, &Personal::last_input),
               field(3, &Personal::spare_inputs),  field(4, &Personal::last_event_handled),
               field(5, &Personal::owned),         field<Encoding::sint64>(6, &Personal::lateness),
               field(7, &Personal::ignores_inputs)};

struct RestrictedChunk {
    std::uint32_t audience = 0;
    std::string data;
};
template <>
inline constexpr auto fields<RestrictedChunk> =
    std::tuple{field(1, &RestrictedChunk::audience), field(2, &RestrictedChunk::data)};

struct Snapshot {
    Frame frame = 0;
    std::vector<std::string> chunks;
    std::uint32_t checksum = 0;
    Personal personal;
    std::vector<Event> events;
    std::uint64_t last_event = 0;
    std::uint32_t base_age = 0;
    std::vector<RestrictedChunk> restricted_chunks;
    bool at_rest = false;
    std::string packed;
};
template <>
inline constexpr auto fields<Snapshot> = std::tuple{field(1, &Snapshot::frame),
                                                    field(2, &Snapshot::chunks),
                                                    field<Encoding::fixed32>(3, &Snapshot::checksum),
                                                    field(5, &Snapshot::personal),
                                                    field(6, &Snapshot::events),
                                                    field(7, &Snapshot::last_event),
                                                    field(8, &Snapshot::base_age),
                                                    field(9, &Snapshot::restricted_chunks),
                                                    field(10, &Snapshot::at_rest),
                                                    field(11, &Snapshot::packed)};

struct Pong {
    std::uint32_t ping = 0;
};
template <>
inline constexpr auto fields<Pong> = std::tuple{field(1, &Pong::ping)};

using ClientMessage = std::variant<Join, Update>;
/// It holds none of the three if its body is of a later version of the protocol.
using ServerMessage = std::variant<std::monostate, Welcome, Snapshot, Pong>;

[[nodiscard]] std::string encode(const ClientMessage& message);

/// Empty for bytes that are no ServerMessage.
[[nodiscard]] std::optional<ServerMessage> decode(std::string_view bytes);

}  // namespace tickwire::wire
