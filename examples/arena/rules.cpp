#include "examples/arena/rules.hpp"

#include <tickwire/portable_math.hpp>

#include <algorithm>

namespace arena {
namespace {

/// In radians per second.
constexpr double turn_speed = 14;

Vec2 nearest_within(const Box& box, Vec2 point) {
    const Vec2 low = box.centre - box.size * 0.5;
    const Vec2 high = box.centre + box.size * 0.5;
    return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
}

}  // namespace

Vec2 keep_clear(Vec2 place) {
    for (const Box& box : walls) {
        const Vec2 nearest = nearest_within(box, place);
        const double distance = length(place - nearest);
        if (distance > 0 && distance < fighter_radius)
            place = nearest + (place - nearest) * (fighter_radius / distance);
    }
    return nearest_within({field_size * 0.5, field_size - Vec2{2, 2} * fighter_radius}, place);
}

void walk(tickwire::Record& walker, Vec2 direction, double seconds) {
    if (direction == Vec2{}) return;
    // In strides shorter than a fighter's radius, so that a low tick rate cannot carry it into a wall.
    const Vec2 way = limit_length(direction, 1) * (fighter_speed * seconds);
    const int strides = 1 + static_cast<int>(2 * length(way) / fighter_radius);
    Vec2 place = walker.get(position);
    for (int i = 0; i < strides; ++i) place = keep_clear(place + way * (1.0 / strides));
    walker.set(position, place);

    const double facing = walker.get(heading).radians;
    const double turn = tickwire::wrap_angle(tickwire::portable::atan2(direction.y, direction.x) - facing);
    walker.set(
        heading,
        {tickwire::wrap_angle(facing + std::clamp(turn, -turn_speed * seconds, turn_speed * seconds))});
}

}  // namespace arena
