#pragma once

#include <tickwire/state.hpp>

#include <vector>

namespace tickwire {

/// What to draw now.
struct Scene {
    /// The moment of the server's timeline that is shown.
    FrameTime time;
    Record room;
    /// In ascending order of id.
    std::vector<Entity> entities;
    /// Those of `entities` that the previous scene lacked.
    std::vector<EntityId> spawned;
    /// Those that the previous scene had and this one lacks, as they were last drawn.
    std::vector<Entity> despawned;

    /// Null if the entity is not in the scene.
    [[nodiscard]] const Entity* find(EntityId id) const;
};

}  // namespace tickwire
