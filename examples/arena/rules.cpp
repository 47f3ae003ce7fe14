#include "examples/arena/rules.hpp"

#include <tickwire/portable_math.hpp>

#include <algorithm>

namespace arena {
namespace {

namespace portable = tickwire::portable;

void walk(Record& self, Vec2 direction, double seconds) {
    if (direction == Vec2{}) return;
    // In strides shorter than a fighter's radius, so that a low tick rate cannot carry it into a wall.
    const Vec2 way = limit_length(direction, 1) * (fighter_speed * seconds);
    const int strides = 1 + static_cast<int>(2 * length(way) / fighter_radius);
    Vec2 place = self.get(position);
    for (int i = 0; i < strides; ++i) place = keep_clear(place + way * (1.0 / strides), fighter_radius);
    self.set(position, place);
}

void face(Record& self, Vec2 point) {
    const Vec2 offset = point - self.get(position);
    if (point != Vec2{} && offset != Vec2{}) self.set(heading, {portable::atan2(offset.y, offset.x)});
}

bool update_gun(Record& self, bool is_trigger_held, double seconds) {
    const double wait = std::max(self.get(reload) - seconds, 0.0);
    const bool fires = is_trigger_held && wait == 0;
    self.set(reload, fires ? reload_seconds : wait);
    return fires;
}

}  // namespace

bool step(Record& self, const Record& input, double seconds) {
    if (self.get(health) <= 0) return false;
    walk(self, input.get(move), seconds);
    face(self, input.get(aim));
    return update_gun(self, input.get(fire), seconds);
}

Impact trace_shot(const Entity& attacker, std::span<const Entity> entities) {
    const double radians = attacker.get(heading).radians;
    const Ray ray{attacker.get(position), {portable::cos(radians), portable::sin(radians)}};
    double reach = reach_of(ray);
    EntityId struck = 0;
    for (const Entity& entity : entities) {
        if (entity.id() == attacker.id() || !is_living_fighter(entity)) continue;
        const auto distance = distance_to_disc(ray, entity.get(position), fighter_radius);
        if (!distance || *distance >= reach) continue;
        reach = *distance;
        struck = entity.id();
    }
    return {ray.at(reach), struck};
}

}  // namespace arena
