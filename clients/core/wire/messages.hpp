#pragma once

#include "proto/codec/chunk.hpp"
#include "proto/model/owned.hpp"

#include <tickwire/client_options.hpp>
#include <tickwire/client_status.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// The messages of client.proto, which documents their fields, as plain structs. Each shell maps them to
/// and from bytes with its own protobuf library.
namespace tickwire::wire {

struct Resume {
    std::string token;
    std::uint64_t epoch = 0;
    std::uint64_t last_event = 0;
    std::uint32_t attempt = 0;
};

struct Join {
    std::uint32_t protocol_version = 0;
    std::string game;
    std::string room;
    bool spectator = false;
    std::vector<JoinOption> options;
    std::optional<Resume> resume;
    std::string token;
};

struct Input {
    Quantized values;
    std::uint64_t seen = 0;
};

struct Event {
    std::uint32_t kind = 0;
    Quantized values;
    Frame frame = 0;
};

struct Update {
    std::uint64_t snapshots_received = 0;
    bool wants_keyframe = false;
    std::uint64_t first_input = 0;
    std::vector<Input> inputs;
    std::uint32_t ping = 0;
    std::uint64_t first_event = 0;
    std::vector<Event> events;
    std::uint32_t later_welcomes = 0;
    std::vector<double> camera;
};

struct Welcome {
    RoomInfo room;
    std::uint64_t epoch = 0;
    std::string resume_token;
    std::uint64_t last_event = 0;
    bool events_lost = false;
    bool restarted = false;
};

using tickwire::Owned;

struct Personal {
    EntityId avatar = 0;
    std::uint64_t last_input = 0;
    std::uint32_t spare_inputs = 0;
    std::uint64_t last_event_handled = 0;
    std::vector<Owned> owned;
};

struct Snapshot {
    Frame frame = 0;
    std::vector<std::string> chunks;
    std::uint32_t checksum = 0;
    Personal personal;
    std::vector<Event> events;
    std::uint64_t last_event = 0;
    std::uint32_t base_age = 0;
};

struct Pong {
    std::uint32_t ping = 0;
};

/// Bytes that are no ServerMessage. A message whose body is of a later version is simply dropped.
struct Unreadable {};

using ClientMessage = std::variant<Join, Update>;
using ServerMessage = std::variant<Unreadable, Welcome, Snapshot, Pong>;

}  // namespace tickwire::wire
