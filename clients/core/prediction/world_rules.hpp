#pragma once

#include "clients/core/prediction/room_origin.hpp"

#include <tickwire/prediction.hpp>
#include <tickwire/room_info.hpp>

#include <memory>
#include <span>
#include <vector>

namespace tickwire {

/// A player, as a predicted frame needs them.
struct PredictedPlayer {
    PlayerId id = 0;
    EntityId avatar = 0;
    /// What the next step applies, and the frame that it was meant for.
    Record input;
    Frame stamp = 0;
};

/// All that a replay restores, after one frame.
struct PredictedWorld {
    Frame frame = 0;
    Record room;
    /// Those of the predicted kinds, in ascending order of id.
    std::vector<Entity> entities;
    /// In ascending order of id.
    std::vector<PredictedPlayer> players;
};

/// What happened in one step.
struct StepEffects {
    /// The events of predicted kinds that are for the local player, in order.
    std::vector<Record> events;
    /// The entities of predicted kinds that were despawned, with their last values.
    std::vector<Entity> despawned;
};

/// A game's rules on a client, in a world of their own. Each language implements this. All calls come from
/// inside `sample`, and none may throw.
class WorldRules {
public:
    enum class Load {
        /// The world has gone back to an earlier frame: restore that frame's physics, and forget the rest.
        rollback,
        /// The last step's numbers have been rounded: save this frame's physics first.
        rounding,
    };

    virtual ~WorldRules() = default;

    /// Creates the rules for a new epoch, in place of any earlier rules. It precedes the other calls.
    virtual void open(const RoomInfo& room, const RoomOrigin& origin) = 0;
    /// The entities of the other kinds that are new or have changed, and those that have gone. Both lists are
    /// in ascending order of id.
    virtual void update_others(std::span<const Entity> changed, std::span<const EntityId> removed) = 0;
    /// Replaces the predicted entities, the room's properties and the players, and has the rules load their
    /// physics.
    virtual void load(const PredictedWorld& world, Load cause) = 0;
    /// `world` is as last loaded or stepped, but with the next frame's number and inputs. This applies each
    /// player's input and ticks, and writes the room, the entities and the avatars back. If the rules fail or
    /// leave a value that fails `check`, it returns false, and a `load` follows.
    [[nodiscard]] virtual bool step(PredictedWorld& world, bool is_replay, StepEffects& effects) = 0;
};

/// For `Prediction::world`. The code of world prediction is reached only through this function, so a program
/// that does not call it links none of that code.
[[nodiscard]] std::shared_ptr<detail::WorldSource> make_world_source(std::unique_ptr<WorldRules> rules);

}  // namespace tickwire
