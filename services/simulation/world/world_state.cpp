#include "services/simulation/world/world_state.hpp"

#include <utility>

namespace tickwire {

WorldState::WorldState(const GameDefinition& definition, std::string room_name, Rates rates,
                       EntityId first_id, std::size_t max_entities)
    : world_(definition.schema, rates, definition.max_rewind) {
    world_.room_name_ = std::move(room_name);
    world_.next_id_ = first_id;
    world_.internals_->max_entities = max_entities;
}

void WorldState::handle_snapshot() {
    world_.internals_->history.record(world_.frame(), world_.entities());
    const auto is_despawned = [this](EntityId id) { return world_.find(id) == nullptr; };
    Visibility& listed = world_.internals_->visibility;
    std::erase_if(listed.always_visible, is_despawned);
    std::erase_if(listed.ownerships, [&](auto ownership) { return is_despawned(ownership.second); });
}

void WorldState::reset(Frame frame, Record room, World::Entities entities, Visibility visibility) {
    world_.frame_ = world_.internals_->completed_frame = frame;
    world_.room_ = std::move(room);
    world_.entities_ = std::move(entities);
    world_.internals_->visibility = std::move(visibility);
}

}  // namespace tickwire
