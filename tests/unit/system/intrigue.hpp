#pragma once

#include <tickwire/game.hpp>

/// The secrets of a Ledger. Who may see what follows from ids and the room's score, so that a test can tell.
namespace tickwire::testing::intrigue {

extern const Kind plot;
extern const Kind spy;

/// Players of odd and of even ids are two groups.
[[nodiscard]] std::string group_of(std::uint64_t id);

/// Spawns, changes and despawns plots and spies. `count` rises by one with each call.
void advance(World& world, int count);

/// A player of 0 is a spectator who `sees_all`, and has no group.
[[nodiscard]] bool is_shown(const World& world, PlayerId player, const Entity& entity);

}  // namespace tickwire::testing::intrigue
