#pragma once

#include "examples/arena/map.hpp"
#include "examples/arena/schema.hpp"

#include <tickwire/state.hpp>

#include <span>

/// What the server and its clients must agree on. All of it gives the same bits on every platform.
namespace arena {

using tickwire::Entity;
using tickwire::EntityId;
using tickwire::Record;

inline constexpr double fighter_radius = 0.5;
/// In metres per second.
inline constexpr double fighter_speed = 6;
inline constexpr double reload_seconds = 0.24;
inline constexpr int full_health = 100;
inline constexpr int shot_damage = 20;

[[nodiscard]] inline bool is_living_fighter(const Record& entity) {
    return entity.is(fighter) && entity.get(health) > 0;
}

/// Moves, turns and reloads a fighter for one tick. Returns whether it fired. The dead do nothing.
bool step(Record& self, const Record& input, double seconds);

struct Impact {
    Vec2 point;
    /// Zero if the shot met a wall or the edge of the field.
    EntityId victim = 0;
};

/// Follows a shot from where a fighter stands, along its heading.
[[nodiscard]] Impact trace_shot(const Entity& attacker, std::span<const Entity> entities);

}  // namespace arena
