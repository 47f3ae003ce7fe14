#include "services/simulation/world/world_state.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

WorldState::WorldState(Schema schema, const Options& options, Duration max_rewind)
    : world_(std::move(schema), options.rates, max_rewind) {
    world_.room_name_ = options.room_name;
    world_.next_id_ = options.first_id;
    world_.internals_->max_entities = options.max_entities;
    world_.internals_->timers = options.timers;
}

Entity& WorldState::put(Entity entity) {
    if (Entity* known = world_.find(entity.id())) return *known = std::move(entity);
    world_.next_id_ = std::max(world_.next_id_, entity.id() + 1);
    return world_.add(std::move(entity));
}

void WorldState::skip_to(Frame frame) {
    const Frame last_snapshot = frame - frame % world_.rates().send_every;
    if (Undo none; last_snapshot > world_.frame()) world_.internals_->history.record(last_snapshot, none);
    begin_frame(frame);
    end_frame();
}

void WorldState::reset(Frame frame) {
    while (!world_.entities().empty()) world_.despawn(world_.entities().begin()->first);
    begin_frame(frame);
    end_frame();
}

}  // namespace tickwire
