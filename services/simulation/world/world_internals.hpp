#pragma once

#include "services/simulation/world/commands.hpp"
#include "services/simulation/world/history.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/world.hpp>

#include <set>
#include <vector>

namespace tickwire {

/// The part of a world that its runner uses, and its Game does not see.
struct World::Internals {
    History history;
    /// The last frame whose tick has finished, which is where the entities stand during the next one's
    /// inputs.
    Frame completed = 0;
    std::vector<command::Any> commands;
    // Despawned entities stay in these two until the next snapshot.
    std::set<std::pair<PlayerId, EntityId>> ownerships;
    std::set<EntityId> always_visible;
    std::size_t max_entities = limits::entities;
};

}  // namespace tickwire
