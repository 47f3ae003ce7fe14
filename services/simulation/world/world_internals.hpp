#pragma once

#include "services/simulation/calls/timer_queue.hpp"
#include "services/simulation/world/commands.hpp"
#include "services/simulation/world/history.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/world.hpp>

#include <set>
#include <vector>

namespace tickwire {

/// Who owns each entity, and which entities ignore the view. A despawned entity stays listed until the next
/// snapshot.
struct Visibility {
    std::set<std::pair<PlayerId, EntityId>> ownerships;
    std::set<EntityId> always_visible;
};

/// The members of a World that its public header leaves out.
struct World::Internals {
    History history;
    /// The last frame whose tick has finished. The next frame's inputs find the entities as of this frame.
    Frame completed_frame = 0;
    std::vector<command::Any> commands;
    Visibility visibility;
    std::size_t max_entities = limits::entities;
    /// The room's, unless the world has no room.
    std::shared_ptr<TimerQueue> timers = std::make_shared<TimerQueue>();
};

}  // namespace tickwire
