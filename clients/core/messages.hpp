#pragma once

#include "proto/codec/chunk.hpp"

#include <tickwire/client_status.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

/// The messages of client.proto, which documents their fields, as plain structs. Each shell maps them to
/// and from bytes with its own protobuf library.
namespace tickwire::wire {

struct Join {
    std::uint32_t protocol_version = 0;
    std::string game;
    std::string room;
    bool spectator = false;
};

struct Input {
    Quantized values;
};

struct Update {
    std::uint64_t snapshots_received = 0;
    bool wants_keyframe = false;
    std::uint64_t first_input = 0;
    std::vector<Input> inputs;
    std::uint32_t ping = 0;
};

struct Welcome {
    RoomInfo room;
    std::uint64_t epoch = 0;
};

using Chunk = CodedChunk;

struct Personal {
    EntityId avatar = 0;
    std::uint64_t last_input = 0;
};

struct Snapshot {
    Frame frame = 0;
    std::vector<Chunk> chunks;
    std::uint32_t checksum = 0;
    Personal personal;
};

struct Pong {
    std::uint32_t ping = 0;
};

/// Bytes that are no ServerMessage. A message whose body is of a later version is simply dropped.
struct Unreadable {};

using ClientMessage = std::variant<Join, Update>;
using ServerMessage = std::variant<Unreadable, Welcome, Snapshot, Pong>;

}  // namespace tickwire::wire
