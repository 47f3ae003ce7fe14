#include "services/simulation/driver/local_game.hpp"

#include "services/simulation/world/state_writer.hpp"
#include "services/simulation/world/world_internals.hpp"

namespace tickwire {

LocalGame::LocalGame(const GameDefinition& definition, const DriverOptions& setting,
                     SimulationStats& counters)
    : Driver(definition, setting.rates, counters),
      world_(definition.schema, setting.rates, definition.max_rewind) {
    world_.room_name_ = setting.room_name;
    world_.next_id_ = setting.first_id;
    world_.internals_->max_entities = setting.max_entities;
    game_ = definition.create(world_);
    if (!game_) misuse("create returned no Game");
}

void LocalGame::tick(Frame frame) {
    world_.frame_ = frame;
    step(frame);
    world_.internals_->completed = frame;
}

std::vector<command::Any>& LocalGame::commands() {
    return world_.internals_->commands;
}

void LocalGame::take_snapshot(v1::State& state) {
    snapshot_frame_ = snapshot_after(world_.frame(), world_.rates());
    World::Internals& internals = *world_.internals_;
    StateWriter writer{schema(), world_.frame(), world_.room(), state};
    state.mutable_entities()->Reserve(static_cast<int>(world_.entities().size()));
    for (const auto& [id, entity] : world_.entities())
        writer.add(entity, internals.always_visible.contains(id));

    internals.history.record(world_.frame(), world_.entities());
    std::erase_if(internals.always_visible, [this](EntityId id) { return world_.find(id) == nullptr; });
    std::erase_if(internals.ownerships, [this](auto held) { return world_.find(held.second) == nullptr; });
}

void LocalGame::write_personal(PlayerId id, v1::Personal& personal) {
    Seat& seat = seats().at(id);
    seat.write_progress(personal);
    if (const Entity* avatar = world_.find(seat.player.avatar)) write_owned(*avatar, true, personal);
    const auto& ownerships = world_.internals_->ownerships;
    for (auto held = ownerships.lower_bound({id, 0}); held != ownerships.end() && held->first == id; ++held) {
        if (held->second != seat.player.avatar) write_owned(world_.at(held->second), false, personal);
    }
}

}  // namespace tickwire
