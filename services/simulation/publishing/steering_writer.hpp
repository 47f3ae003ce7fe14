#pragma once

#include "proto/rules/world_state.hpp"
#include "services/simulation/players/players.hpp"

#include <vector>

namespace tickwire {

/// Attaches each player's held input to the row of the player's avatar, if that is of a predicted kind. So
/// the input reaches exactly the clients that see the avatar, and they can go on with it.
class SteeringWriter {
public:
    /// Call it before each snapshot. Of players who share an avatar, the one with the lowest id counts.
    void write(const Players& players, WorldState& state);

private:
    /// In ascending order.
    std::vector<EntityId> avatars_;
};

}  // namespace tickwire
