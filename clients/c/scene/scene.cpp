#include "clients/c/scene/scene.hpp"

namespace tickwire::capi {

tickwire_scene lend_scene(RecordSet& records, const Scene& scene) {
    return {.frame = scene.time.frame,
            .fraction = scene.time.fraction,
            .room = records.lend(scene.room),
            .entities = records.lend_all(scene.entities),
            .spawned = scene.spawned.data(),
            .despawned = records.lend_all(scene.despawned),
            .left_view = records.lend_all(scene.left_view),
            .events = records.lend_all(scene.events),
            .entity_count = count_of(scene.entities),
            .spawned_count = count_of(scene.spawned),
            .despawned_count = count_of(scene.despawned),
            .left_view_count = count_of(scene.left_view),
            .event_count = count_of(scene.events),
            .resynced = scene.resynced,
            .rolled_back = scene.rolled_back,
            .restarted = scene.restarted,
            .events_lost = scene.events_lost};
}

}  // namespace tickwire::capi
