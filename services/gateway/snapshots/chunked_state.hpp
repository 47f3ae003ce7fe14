#pragma once

#include "services/gateway/snapshots/grid.hpp"

#include <tickwire/v1/state.pb.h>

#include <optional>
#include <unordered_map>

namespace tickwire {

/// A room's latest state and the previous state, cut into chunks: one for each cell of the grid that has
/// entities, and chunk 0 for the rest. A room without a view has only chunk 0.
class ChunkedState {
public:
    /// A chunk now and in the previous state.
    struct Pair {
        Chunk before;
        Chunk after;
    };

    /// The schema must have passed `check`.
    explicit ChunkedState(const Schema& schema);
    ChunkedState(const ChunkedState&) = delete;
    ChunkedState& operator=(const ChunkedState&) = delete;

    /// Returns false, and changes nothing, for a state that does not fit the schema.
    [[nodiscard]] bool advance(const v1::State& state);

    /// Null for a cell that is empty in both states.
    [[nodiscard]] const Pair* find(ChunkId id) const;
    [[nodiscard]] const Chunk& whole() const { return whole_.after; }
    /// Empty if there is no such entity, or it has no position on the ground plane.
    [[nodiscard]] std::optional<Vec2> place_of(EntityId id) const;

    [[nodiscard]] const ChunkCodec& codec() const { return codec_; }
    [[nodiscard]] const std::optional<Grid>& grid() const { return grid_; }

private:
    [[nodiscard]] bool tabulate(const v1::State& state, Chunk& chunk) const;
    void cut(const v1::State& state);
    [[nodiscard]] Chunk& cell(ChunkId id);

    ChunkCodec codec_;
    std::optional<Grid> grid_;
    /// For each kind of entity.
    std::vector<std::optional<GroundAxes>> axes_;
    Pair whole_;
    /// Kept for its capacity.
    Chunk spare_;
    std::unordered_map<ChunkId, Pair> cells_;
};

}  // namespace tickwire
