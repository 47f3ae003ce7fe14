#include "proto/rules/world_state.hpp"

#include "proto/codec/quantize.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

WorldState::WorldState(Schema schema, const Options& options, Duration max_rewind)
    : world_(std::move(schema), options.rates, max_rewind) {
    world_.room_name_ = options.room_name;
    world_.next_id_ = options.first_id;
    world_.internals_->max_entities = options.max_entities;
    world_.internals_->timers = options.timers;
    world_.internals_->random = SharedRandom{options.seed};
    world_.internals_->is_predicting = options.is_predicting;
    world_.internals_->options = options.room_options;
}

void WorldState::replace_metadata(const TextMap& metadata) {
    world_.internals_->metadata.clear();
    world_.set_metadata(metadata);
}

Entity& WorldState::put(Entity entity) {
    if (Entity* known = world_.find(entity.id())) return *known = std::move(entity);
    return world_.add(std::move(entity));
}

void WorldState::set_cause(std::optional<Cause> cause) {
    World::Internals& internals = *world_.internals_;
    internals.cause = cause;
    cause ? internals.random.begin(*cause) : internals.random.end();
}

void WorldState::round_predicted() {
    Record rounded;
    for (const EntityId id : log().predicted()) {
        Entity& entity = world_.at(id);
        // The snapshot will name the bad value.
        if (check(entity)) continue;
        round_numbers(rounded = entity);
        const std::span<const double> numbers = std::as_const(rounded).numbers();
        if (!std::ranges::equal(numbers, std::as_const(entity).numbers()))
            std::ranges::copy(numbers, ChangeLog::numbers_to_write(entity).begin());
    }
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
