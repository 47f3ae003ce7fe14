#pragma once

#include <tickwire/math.hpp>

#include <array>
#include <optional>

namespace arena {

using tickwire::Vec2;

struct Box {
    Vec2 centre;
    Vec2 size;

    [[nodiscard]] constexpr Vec2 low() const { return centre - size * 0.5; }
    [[nodiscard]] constexpr Vec2 high() const { return centre + size * 0.5; }
    [[nodiscard]] constexpr std::array<Vec2, 4> corners() const {
        return {low(), Vec2{high().x, low().y}, high(), Vec2{low().x, high().y}};
    }
    /// With `margin` added on every side.
    [[nodiscard]] constexpr Box grown(double margin) const { return {centre, size + Vec2{2, 2} * margin}; }
};

struct Ray {
    Vec2 origin;
    /// Of length 1.
    Vec2 direction;

    [[nodiscard]] constexpr Vec2 at(double distance) const { return origin + direction * distance; }
};

inline constexpr Vec2 field_size{40, 24};
inline constexpr Box field{field_size * 0.5, field_size};

inline constexpr std::array walls{
    Box{{20, 12}, {3, 3}}, Box{{9, 6}, {6, 1}},    Box{{31, 6}, {6, 1}},
    Box{{9, 18}, {6, 1}},  Box{{31, 18}, {6, 1}},  Box{{13, 12}, {1, 4}},
    Box{{27, 12}, {1, 4}}, Box{{20, 3.5}, {1, 3}}, Box{{20, 20.5}, {1, 3}},
};
inline constexpr std::array spawn_points{Vec2{4, 12}, Vec2{36, 12}, Vec2{20, 8}, Vec2{20, 16},
                                         Vec2{4, 3},  Vec2{36, 21}, Vec2{36, 3}, Vec2{4, 21}};
inline constexpr std::array pickup_points{Vec2{16, 12}, Vec2{24, 12}, Vec2{9, 21.5}, Vec2{31, 2.5}};

/// Turned by a quarter.
[[nodiscard]] constexpr Vec2 across(Vec2 direction) {
    return {-direction.y, direction.x};
}

/// Of length 1, or zero if the points are the same.
[[nodiscard]] Vec2 direction_between(Vec2 start, Vec2 end);

/// The nearest place where a disc touches no wall and is inside the field. Its centre must be outside the
/// walls.
[[nodiscard]] Vec2 keep_clear(Vec2 centre, double radius);

/// How far a ray gets before it meets a wall or the edge of the field.
[[nodiscard]] double reach_of(const Ray& ray);

/// Whether a wall comes within `margin` of the straight way between two points.
[[nodiscard]] bool is_wall_between(Vec2 start, Vec2 end, double margin = 0);

/// How far a ray goes before it meets a disc, if it does.
[[nodiscard]] std::optional<double> distance_to_disc(const Ray& ray, Vec2 centre, double radius);

}  // namespace arena
