#include "services/gateway/replica/grid.hpp"

#include "proto/codec/bit_stream.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

/// Smaller cells fit the view's circle better, but each adds framing bytes, and entities cross them more
/// often.
constexpr double cell_size_in_radii = 0.6;
constexpr double kept_within_radii = view_hysteresis + 0.05;
/// Positions further out fall into the outermost cells.
constexpr double outermost_index = 1 << 24;

/// Numbers the cells ring by ring, so that those near the origin have short ids.
ChunkId id_of(std::int32_t column, std::int32_t row) {
    const std::uint64_t x = fold_sign(column);
    const std::uint64_t y = fold_sign(row);
    return 1 + (x < y ? y * y + x : x * x + x + y);
}

}  // namespace

Grid::Grid(double view_radius) : radius_(view_radius), cell_size_(view_radius * cell_size_in_radii) {}

ChunkId Grid::cell_at(Vec2 place) const {
    return id_of(index_of(place.x), index_of(place.y));
}

void Grid::find_cells_near(Vec2 place, std::span<const ChunkId> held, std::vector<ChunkId>& cells) const {
    const auto gap_to = [this](std::int32_t index, double coordinate) {
        const double start = index * cell_size_;
        return index == index_of(coordinate) ? 0
                                             : std::max(start - coordinate, coordinate - start - cell_size_);
    };
    const double needed = radius_ * view_hysteresis;
    const double kept = radius_ * kept_within_radii;
    for (std::int32_t column = index_of(place.x - kept); column <= index_of(place.x + kept); ++column) {
        const double across = gap_to(column, place.x);
        for (std::int32_t row = index_of(place.y - kept); row <= index_of(place.y + kept); ++row) {
            const double distance = length(Vec2{across, gap_to(row, place.y)});
            const ChunkId id = id_of(column, row);
            if (distance <= needed || (distance <= kept && std::ranges::binary_search(held, id)))
                cells.push_back(id);
        }
    }
}

std::int32_t Grid::index_of(double coordinate) const {
    return static_cast<std::int32_t>(
        std::clamp(std::floor(coordinate / cell_size_), -outermost_index, outermost_index));
}

}  // namespace tickwire
