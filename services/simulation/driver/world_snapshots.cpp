#include "services/simulation/driver/world_snapshots.hpp"

#include "services/simulation/world/state_writer.hpp"

namespace tickwire {

void WorldSnapshots::schedule_next() {
    next_frame_ = snapshot_after(state_.world().frame(), state_.world().rates());
}

void WorldSnapshots::take_state(v1::State& state) {
    schedule_next();
    const World& world = state_.world();
    const auto& always_visible = state_.visibility().always_visible;
    StateWriter writer{state_.schema(), world.frame(), world.room(), state};
    state.mutable_entities()->Reserve(static_cast<int>(world.entities().size()));
    for (const auto& [id, entity] : world.entities()) writer.add(entity, always_visible.contains(id));
    state_.handle_snapshot();
}

void WorldSnapshots::write_personal(Players::Entry& entry, v1::Personal& personal) {
    entry.inbox.write_progress(personal);
    const Player& player = entry.player;
    World& world = state_.world();
    if (const Entity* avatar = world.find(player.avatar)) write_owned(*avatar, true, personal);
    const auto& ownerships = state_.visibility().ownerships;
    for (auto owned = ownerships.lower_bound({player.id, 0});
         owned != ownerships.end() && owned->first == player.id; ++owned) {
        if (owned->second != player.avatar) write_owned(world.at(owned->second), false, personal);
    }
}

}  // namespace tickwire
