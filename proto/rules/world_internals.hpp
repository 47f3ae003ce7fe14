#pragma once

#include "proto/rules/cause.hpp"
#include "proto/rules/change_log.hpp"
#include "proto/rules/commands.hpp"
#include "proto/rules/event_budget.hpp"
#include "proto/rules/history.hpp"
#include "proto/rules/picture.hpp"
#include "proto/rules/timer_queue.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/world.hpp>

#include <vector>

namespace tickwire {

/// The members of a World that its public header leaves out.
struct World::Internals {
    Internals(const Schema& schema, Record& room, double max_rewind_frames)
        : log(schema, room), history(max_rewind_frames) {}

    [[nodiscard]] const Picture& picture_at(FrameTime moment) const {
        static const Picture plain;
        const Picture* found = find_picture ? find_picture(moment) : nullptr;
        return found != nullptr ? *found : plain;
    }

    ChangeLog log;
    TextMap options;
    TextMap metadata;
    History history;
    /// Gives the picture of the player who saw a moment, or null. Unset if the world has no room.
    std::function<const Picture*(FrameTime)> find_picture;
    /// The last frame whose tick has finished. The next frame's inputs find the entities as of this frame.
    Frame completed_frame = 0;
    std::vector<command::Any> commands;
    EventBudget events;
    std::size_t max_entities = limits::entities;
    /// The room's, unless the world has no room.
    std::shared_ptr<TimerQueue> timers = std::make_shared<TimerQueue>();
    /// Set while `Game::can_see` is being asked about the entities.
    bool is_read_only = false;

    /// Set while an input is applied or the Game ticks.
    std::optional<Cause> cause;
    StepIds step_ids;
    SharedRandom random;

    bool is_predicting = false;
    bool is_replay = false;
    /// Only on a client: despawned entities. One that a rollback brings back is at its old address, where the
    /// Game may still refer to it.
    Entities despawned;
};

}  // namespace tickwire
