#pragma once

#include "clients/core/prediction/world_rules.hpp"
#include "proto/rules/world_state.hpp"

#include <map>

namespace tickwire {

/// The World of a Game that runs on a client. Predicted entities can be loaded and read, and the others keep
/// the server's values whatever the Game writes.
class ClientWorld : private WorldState {
public:
    ClientWorld(const RoomInfo& room, const RoomOrigin& origin);

    using WorldState::set_cause;
    using WorldState::world;

    /// Call it once the Game has been constructed. What that has spawned is set aside until the server sends
    /// it.
    void handle_created();
    void update_others(std::span<const Entity> changed, std::span<const EntityId> removed);
    /// A rollback also forgets which ids the steps have used.
    void load(const PredictedWorld& predicted, bool is_rollback);

    void begin_step(Frame frame, bool is_replay);
    /// Writes the room and the entities. Throws, and writes nothing, if a value cannot be drawn.
    void end_step(PredictedWorld& predicted, StepEffects& effects);

private:
    /// Drops the Game's commands, and undoes what it has done to entities that are not predicted.
    void tidy();
    void restore_other(EntityId id);

    PlayerId player_;
    /// The Game may refer to an entity of a lower id for as long as it lives.
    EntityId first_later_id_ = 0;
    std::map<EntityId, Entity> others_;
};

}  // namespace tickwire
