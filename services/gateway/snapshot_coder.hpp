#pragma once

#include "proto/codec/chunk.hpp"
#include "services/gateway/stats.hpp"

#include <tickwire/v1/state.pb.h>

#include <optional>
#include <string>
#include <string_view>

namespace tickwire {

/// Turns a room's states into the bytes that its clients share. Each form of a snapshot is coded when the
/// first client needs it, and once however many do.
class SnapshotCoder {
public:
    /// The schema must have passed `check`, and the counters must outlive this.
    SnapshotCoder(const Schema& schema, GatewayStats& counters);

    /// Moves on to the next state. Ignores one that is not newer or does not fit the schema, and returns
    /// false.
    [[nodiscard]] bool advance(v1::State state);

    // Each is a serialized ServerMessage, valid until the next `advance`.

    /// For a client that has the previous snapshot.
    [[nodiscard]] std::string_view delta();
    [[nodiscard]] std::string_view keyframe();
    [[nodiscard]] std::string_view plain();

private:
    struct Coded {
        Frame frame = -1;
        Chunk chunk;
    };

    [[nodiscard]] std::optional<Chunk> tabulate(const v1::State& state) const;
    [[nodiscard]] std::string encode(const Chunk& base, Frame base_age);

    ChunkCodec codec_;
    GatewayStats& counters_;
    v1::State state_;
    Coded previous_;
    Coded current_;
    // Empty until asked for.
    std::string delta_;
    std::string keyframe_;
    std::string plain_;
};

}  // namespace tickwire
