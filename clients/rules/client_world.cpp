#include "clients/rules/client_world.hpp"

#include "clients/core/prediction/world/by_id.hpp"

#include <utility>

namespace tickwire {
namespace {

/// For spawns outside the constructor that get no step id. It is far from any id of the server's.
constexpr EntityId first_unshown_id = first_step_id / 2;

TextMap options_in(const RoomOrigin& origin) {
    TextMap options;
    for (const auto& [name, value] : origin.options) options.emplace(name, value);
    return options;
}

}  // namespace

ClientWorld::ClientWorld(const RoomInfo& room, const RoomOrigin& origin)
    : WorldState(room.schema,
                 {.room_name = room.name,
                  .rates = room.rates,
                  .first_id = origin.first_entity,
                  .seed = origin.seed,
                  .is_predicting = true,
                  .room_options = options_in(origin)},
                 {}),
      player_(room.player) {
    if (origin.first_entity >= first_unshown_id / 2) misuse("the room's first id is out of range");
}

void ClientWorld::handle_created() {
    set_cause(std::nullopt);
    first_later_id_ = next_id();
    set_next_id(first_unshown_id);
    reset(0);
}

void ClientWorld::update_others(std::span<const Entity> changed, std::span<const EntityId> removed) {
    for (const Entity& entity : changed) {
        others_.insert_or_assign(entity.id(), entity);
        restore_other(entity.id());
    }
    for (const EntityId id : removed) {
        others_.erase(id);
        restore_other(id);
    }
}

void ClientWorld::load(const PredictedWorld& predicted, bool is_rollback) {
    begin_frame(predicted.frame);
    end_frame();
    world().room() = predicted.room;
    for (const EntityId id : std::vector(log().predicted().begin(), log().predicted().end())) {
        if (find_by_id(predicted.entities, id) == nullptr) world().despawn(id);
    }
    for (const Entity& entity : predicted.entities) put(entity);
    if (!is_rollback) return;
    internals().step_ids = {};
    World::Entities& despawned = internals().despawned;
    despawned.erase(despawned.lower_bound(first_later_id_), despawned.end());
}

void ClientWorld::begin_step(Frame frame, bool is_replay) {
    tidy();
    begin_frame(frame);
    internals().is_replay = is_replay;
}

void ClientWorld::end_step(PredictedWorld& predicted, StepEffects& effects) {
    end_frame();
    for (const command::Any& command : commands()) {
        const auto* send = std::get_if<command::Send>(&command);
        if (send != nullptr && send->event.kind().is_predicted() && send->group.empty() &&
            (send->recipient == 0 || send->recipient == player_)) {
            effects.events.push_back(send->event);
        }
    }
    for (const EntityId id : log().despawned_ids()) {
        const auto last = internals().despawned.find(id);
        if (last != internals().despawned.end() && last->second.kind().is_predicted() && !check(last->second))
            effects.despawned.push_back(last->second);
    }
    tidy();

    predicted.room = world().room();
    predicted.entities.clear();
    for (const EntityId id : log().predicted()) predicted.entities.push_back(world().at(id));
}

void ClientWorld::tidy() {
    commands().clear();
    *internals().timers = {};
    std::vector<EntityId> touched;
    take_snapshot([&](const ChangeLog::Changes& changes) {
        touched = changes.despawned;
        for (const ChangeLog::Changes::Item& item : changes.entities) touched.push_back(item.entry->id);
    });
    for (const EntityId id : touched) {
        if (!log().predicted().contains(id)) restore_other(id);
    }
}

void ClientWorld::restore_other(EntityId id) {
    if (const auto other = others_.find(id); other != others_.end()) {
        put(other->second);
    } else {
        world().despawn(id);
    }
}

}  // namespace tickwire
