#pragma once

#include "proto/codec/chunk.hpp"
#include "proto/model/ground.hpp"

#include <vector>

namespace tickwire {

/// Cuts the ground plane into square cells, and says which cells a viewer gets.
class Grid {
public:
    /// The radius must be positive.
    explicit Grid(double view_radius);

    [[nodiscard]] ChunkId cell_at(Vec2 place) const;

    /// Appends the cells in which an entity might be in view from `place`. `held` lists the cells that the
    /// viewer already has, sorted. They stay in view a little further out, so that a viewer who moves back
    /// and forth is not sent their keyframes repeatedly.
    void find_cells_near(Vec2 place, std::span<const ChunkId> held, std::vector<ChunkId>& cells) const;

private:
    [[nodiscard]] std::int32_t index_of(double coordinate) const;

    double radius_;
    double cell_size_;
};

}  // namespace tickwire
