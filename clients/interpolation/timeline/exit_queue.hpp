#pragma once

#include "clients/interpolation/timeline/timeline_set.hpp"

#include <tickwire/scene.hpp>

#include <map>
#include <memory>
#include <vector>

namespace tickwire {

/// Why an entity is missing from a buffered state: it is dormant from then on, or it has been removed.
struct Exit {
    EntityId id = 0;
    /// Null if the entity has been removed.
    std::shared_ptr<const Entity> dormant;
    /// The removed entity was not destroyed.
    bool has_left_view = false;
};

/// Holds exits until the drawn time reaches them. If no scenes are drawn, it holds the exits of the buffered
/// states, and at most one more for each entity that exists or is in the last scene.
class ExitQueue {
public:
    using Due = std::map<EntityId, Exit>;

    /// Frames must not descend. `kind` is as `Track::kind`.
    void add(Frame frame, std::size_t kind, Exit exit) { waiting_.push_back({std::move(exit), frame, kind}); }

    /// Call when the states before `oldest` have been dropped. `scene` is the last scene.
    void expire(Frame oldest, const Scene& scene);
    /// Keeps only the removals of the entities in `scene`, which become due.
    void end_epoch(const Scene& scene);

    /// The latest exit of each entity that the timelines have reached since the last call.
    [[nodiscard]] Due take_due(const TimelineSet& timelines);

private:
    struct Waiting {
        Exit exit;
        Frame frame = 0;
        std::size_t kind = 0;
        /// A taken exit stays while its state is buffered, since new settings can move a kind back in time.
        bool is_taken = false;
    };

    std::vector<Waiting> waiting_;
    Due due_;
};

}  // namespace tickwire
