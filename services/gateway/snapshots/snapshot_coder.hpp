#pragma once

#include "services/gateway/snapshots/chunked_state.hpp"
#include "services/gateway/stats.hpp"

#include <string>
#include <string_view>

namespace tickwire {

/// What one client sees of a room that has a view.
struct Viewer {
    /// Its avatar's last place, or else where its camera is.
    Vec2 place;
    /// The cells that its last snapshot had, in ascending order.
    std::vector<ChunkId> cells;
};

/// Turns a room's states into the bytes that its clients share. Each chunk is coded when the first client
/// needs it, and once however many do.
class SnapshotCoder {
public:
    /// The schema must have passed `check`, and the counters must outlive this.
    SnapshotCoder(const Schema& schema, GatewayStats& counters) : state_(schema), counters_(counters) {}

    /// Moves on to the next state. Ignores one that is not newer or does not fit the schema, and returns
    /// false.
    [[nodiscard]] bool advance(const v1::State& state);

    /// Moves the viewer to its avatar, if that has a place.
    void follow(EntityId avatar, Viewer& viewer) const;

    // Each is a serialized ServerMessage, valid until the next call.

    /// `has_previous` if the client was sent the previous snapshot, and can be sent deltas.
    [[nodiscard]] std::string_view snapshot_for(Viewer& viewer, bool has_previous);
    /// The state must be the one that was last advanced to.
    [[nodiscard]] std::string_view plain(const v1::State& state);

private:
    struct Coded {
        /// What it was coded for.
        Frame frame = -1;
        std::string bytes;
        std::uint32_t checksum = 0;
    };

    /// A keyframe and a delta.
    using Forms = std::array<Coded, 2>;

    [[nodiscard]] const Coded& coded(ChunkId id, const ChunkedState::Pair& pair, bool is_delta);
    /// Chunk 0, and those of the viewer's cells that are not empty.
    void assemble(std::span<const ChunkId> cells, std::span<const ChunkId> held, bool has_previous,
                  std::string& bytes);

    ChunkedState state_;
    GatewayStats& counters_;
    Frame frame_ = -1;
    /// 0 if there is no previous state to build on.
    std::uint32_t base_age_ = 0;
    std::unordered_map<ChunkId, Forms> chunks_;
    /// Whole messages, for when all see the same.
    Forms shared_;
    Coded plain_;
    // Kept for their capacity.
    std::vector<ChunkId> nearby_;
    std::string body_;
    std::string message_;
};

}  // namespace tickwire
