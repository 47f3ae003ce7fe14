#pragma once

#include <tickwire/state.hpp>

#include <vector>

namespace tickwire {

/// What to draw now.
struct Scene {
    /// The moment of the server's timeline that is shown. Kinds with settings of their own may show another.
    FrameTime time;
    Record room;
    /// In ascending order of id.
    std::vector<Entity> entities;
    /// Those of `entities` that the previous scene lacked: they are new, or have come into view.
    std::vector<EntityId> spawned;
    /// Those that the previous scene had and this one lacks, as they were last drawn.
    std::vector<Entity> despawned;
    /// In a game with a `View`, those that have gone out of it are listed here instead. So are those that
    /// vanished while snapshots were skipped, since nothing says what became of them.
    std::vector<Entity> left_view;
    /// True for the one scene in which the timeline jumped: into a new epoch, or forward by over a second.
    bool resynced = false;
    /// True for the first scene after the room lost its server and went back to its last checkpoint.
    bool rolled_back = false;
    /// Likewise, if its game started afresh instead.
    bool restarted = false;

    /// The server's events that the timeline has reached since the previous scene: in order, and each once.
    std::vector<Record> events;
    /// Some before these will never come, since too many waited or the room began a new epoch.
    bool events_lost = false;

    /// Null if the entity is not in the scene.
    [[nodiscard]] const Entity* find(EntityId id) const;
    [[nodiscard]] Entity* find(EntityId id);
};

}  // namespace tickwire
