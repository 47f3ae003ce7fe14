#pragma once

#include "services/simulation/calls/timer_queue.hpp"
#include "services/simulation/world/change_log.hpp"
#include "services/simulation/world/commands.hpp"
#include "services/simulation/world/event_budget.hpp"
#include "services/simulation/world/history.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/world.hpp>

#include <vector>

namespace tickwire {

/// The members of a World that its public header leaves out.
struct World::Internals {
    Internals(const Schema& schema, Record& room, double max_rewind_frames)
        : log(schema, room), history(max_rewind_frames) {}

    ChangeLog log;
    History history;
    /// The last frame whose tick has finished. The next frame's inputs find the entities as of this frame.
    Frame completed_frame = 0;
    std::vector<command::Any> commands;
    EventBudget events;
    std::size_t max_entities = limits::entities;
    /// The room's, unless the world has no room.
    std::shared_ptr<TimerQueue> timers = std::make_shared<TimerQueue>();
    /// Set while `Game::can_see` is being asked about the entities.
    bool is_read_only = false;
};

}  // namespace tickwire
