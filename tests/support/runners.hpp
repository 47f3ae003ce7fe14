#pragma once

#include <tickwire/game.hpp>

#include <string>
#include <vector>

/// The smallest game that is worth testing with: each player runs at 6 m/s in an open field.
namespace tickwire::testing {

inline constexpr double run_speed = 6;

inline constexpr Field<Vec2> position{"position"};
inline constexpr Field<int> health{"health"};
inline constexpr Field<std::vector<std::string>> items{"items"};
inline constexpr Field<int> score{"score"};
inline constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};

inline const Kind runner{"runner", {position, health, items}};

/// A test's handle on the game. It must outlive the match.
struct Runners {
    /// Of the room that was opened last.
    World* world = nullptr;
    std::function<void(World&)> on_tick;
    /// Such as "join 1" and "leave 1".
    std::vector<std::string> calls;
    int steps = 0;

    [[nodiscard]] GameDefinition definition(std::size_t capacity = 64);

    /// Where the server has an entity.
    [[nodiscard]] double x_of(EntityId id) const { return world->at(id).get(position).x; }
};

}  // namespace tickwire::testing
