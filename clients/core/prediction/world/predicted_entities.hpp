#pragma once

#include "clients/core/prediction/eased_entity.hpp"
#include "clients/core/prediction/world_rules.hpp"

#include <span>
#include <vector>

namespace tickwire {

/// The predicted entities as they are drawn, from the first scene that has one to the scene that it leaves.
class PredictedEntities {
public:
    /// An entity for a scene, or the last values of one that leaves the scene.
    struct Drawn {
        const Entity* entity = nullptr;
        bool is_gone = false;
        bool has_left_view = false;
    };

    explicit PredictedEntities(Rates rates) : rates_(rates) {}

    /// The next frame's prediction, and the entities that it has despawned.
    void step(const PredictedWorld& world, std::span<const Entity> despawned);
    /// The prediction after a replay. `despawned` has those of the server and of the replay. Returns whether
    /// a value has moved by more than its precision.
    bool correct(const PredictedWorld& world, std::span<const Entity> despawned,
                 std::span<const EntityId> left_view);
    void decay_errors(double ticks, Duration ease);
    void drop_errors();
    void interpolate(double fraction);

    /// Call it once for each scene. The result is valid until the next call of any function.
    [[nodiscard]] std::vector<Drawn> draw();

private:
    enum class Phase {
        alive,
        /// The newest frame has despawned the entity, which is drawn on to its last values.
        ending,
        /// It leaves with the next scene, or the one after if no scene has had it.
        over,
        /// It has left the scene. It is remembered, since replays and the server will despawn it again.
        gone,
    };

    /// How one smoothed property moves in a tick.
    struct Motion {
        Vec3 velocity;
        Vec3 previous_velocity;
        /// Fades over some seconds.
        double top_speed = 0;
    };

    struct Item {
        EntityId id = 0;
        EasedEntity entity;
        /// Indexed by `Slot::offset`.
        std::vector<Motion> motions;
        /// The last predicted frame in which the entity was alive or was despawned.
        Frame seen_at = 0;
        Phase phase = Phase::alive;
        bool was_drawn = false;
        bool has_left_view = false;
    };

    /// Adds an item if the entity has none.
    Item& item_of(const Entity& entity, Frame frame);
    /// Likewise, and starts afresh with an entity that had gone.
    Item& living_item_of(const Entity& entity, Frame frame);
    void step(Item& item, const Entity& next) const;

    Rates rates_;
    /// In ascending order of id.
    std::vector<Item> items_;
};

}  // namespace tickwire
