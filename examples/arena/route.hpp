#pragma once

#include "examples/arena/map.hpp"

namespace arena {

/// The direction in which a fighter should walk now to reach a goal, going around walls.
[[nodiscard]] Vec2 way_towards(Vec2 place, Vec2 goal);

}  // namespace arena
