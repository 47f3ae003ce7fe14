#pragma once

#include "examples/arena/schema.hpp"

#include <tickwire/record.hpp>

#include <array>

namespace arena {

struct Box {
    Vec2 centre;
    Vec2 size;
};

inline constexpr Vec2 field_size{40, 24};
inline constexpr double fighter_radius = 0.5;
/// In metres per second.
inline constexpr double fighter_speed = 6;

inline constexpr std::array walls{
    Box{{20, 12}, {3, 3}}, Box{{9, 6}, {6, 1}},    Box{{31, 6}, {6, 1}},
    Box{{9, 18}, {6, 1}},  Box{{31, 18}, {6, 1}},  Box{{13, 12}, {1, 4}},
    Box{{27, 12}, {1, 4}}, Box{{20, 3.5}, {1, 3}}, Box{{20, 20.5}, {1, 3}},
};

/// The nearest place where a fighter touches no wall and is inside the field.
[[nodiscard]] Vec2 keep_clear(Vec2 place);

/// Moves a fighter for `seconds` in a direction of length 1 or less, sliding along walls.
void walk(tickwire::Record& walker, Vec2 direction, double seconds);

}  // namespace arena
