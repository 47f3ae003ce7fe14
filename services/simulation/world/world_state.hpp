#pragma once

#include "services/simulation/world/world_internals.hpp"

#include <tickwire/game.hpp>

#include <string>
#include <vector>

namespace tickwire {

/// Owns a World, and offers the server the operations on it that a Game must not have.
class WorldState {
public:
    WorldState(const GameDefinition& definition, std::string room_name, Rates rates, EntityId first_id,
               std::size_t max_entities);

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Schema& schema() const { return world_.schema_; }
    [[nodiscard]] const Visibility& visibility() const { return world_.internals_->visibility; }
    [[nodiscard]] EntityId next_id() const { return world_.next_id_; }
    /// What the Game has asked of the room, and the room has yet to carry out.
    [[nodiscard]] std::vector<command::Any>& commands() { return world_.internals_->commands; }

    void use_timers(std::shared_ptr<TimerQueue> timers) { world_.internals_->timers = std::move(timers); }

    void begin_frame(Frame frame) { world_.frame_ = frame; }
    void end_frame() { world_.internals_->completed_frame = world_.frame_; }
    /// Records the entities for rewinding, and forgets the visibility of those that were despawned.
    void handle_snapshot();

    /// Replaces the world's contents, as when a checkpoint is restored.
    void reset(Frame frame, Record room, World::Entities entities, Visibility visibility);

private:
    World world_;
};

}  // namespace tickwire
