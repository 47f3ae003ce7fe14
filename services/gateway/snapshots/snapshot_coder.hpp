#pragma once

#include "services/gateway/snapshots/chunked_state.hpp"
#include "services/gateway/stats.hpp"

#include <string>
#include <string_view>

namespace tickwire {

/// What one client sees of a room that has a view.
struct Viewer {
    /// The last position of the client's avatar, or else of its camera.
    Vec2 place;
    /// The cells in the client's last snapshot, in ascending order.
    std::vector<ChunkId> cells;
};

/// Turns a room's states into the bytes that its clients share. Each chunk is coded once, when the first
/// client needs it.
class SnapshotCoder {
public:
    /// The schema must have passed `check`, and the counters must outlive this.
    SnapshotCoder(const Schema& schema, GatewayStats& counters) : state_(schema), counters_(counters) {}

    /// Moves on to the next state. Returns false, and changes nothing, if the state is not newer or does not
    /// fit the schema.
    [[nodiscard]] bool advance(const v1::State& state);

    /// Moves the viewer to its avatar, if the avatar has a position.
    void follow(EntityId avatar, Viewer& viewer) const;

    // The next two return a serialized ServerMessage, valid until the next call.

    /// `has_previous` if the client was sent the previous snapshot, and can be sent deltas.
    [[nodiscard]] std::string_view snapshot_for(Viewer& viewer, bool has_previous);
    /// `state` must be the last state that `advance` accepted.
    [[nodiscard]] std::string_view plain(const v1::State& state);

private:
    struct Coded {
        /// The frame that `bytes` was coded for.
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
    /// Whole messages for a room without a view, where all clients get the same bytes.
    Forms shared_;
    Coded plain_;
    // Kept for their capacity.
    std::vector<ChunkId> nearby_;
    std::string body_;
    std::string message_;
};

}  // namespace tickwire
