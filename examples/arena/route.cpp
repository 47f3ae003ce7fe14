#include "examples/arena/route.hpp"

#include "examples/arena/rules.hpp"

#include <algorithm>
#include <cmath>

namespace arena {

// The walls are convex and stand apart, so it is enough to get around one at a time, by the nearer end.
Vec2 way_towards(Vec2 place, Vec2 goal) {
    // The margin is below the radius, or a fighter that touches a wall would seem to be inside it.
    const Box* obstacle = wall_between(place, goal, fighter_radius * 0.8);
    if (obstacle == nullptr) return direction_between(place, goal);

    const Box berth = obstacle->grown(fighter_radius * 1.5);
    const std::array corners{berth.low(), Vec2{berth.low().x, berth.high().y}, berth.high(),
                             Vec2{berth.high().x, berth.low().y}};
    const Vec2 ahead = goal - place;
    const auto bearing = [&](Vec2 corner) {
        const Vec2 offset = corner - place;
        return std::atan2(ahead.x * offset.y - ahead.y * offset.x, dot(ahead, offset));
    };
    const auto detour = [&](Vec2 corner) { return length(corner - place) + length(goal - corner); };
    const auto [left, right] = std::ranges::minmax(corners, {}, bearing);
    return direction_between(place, detour(left) < detour(right) ? left : right);
}

}  // namespace arena
