#include "clients/c/client/world.hpp"

namespace tickwire::capi {
namespace {

Locked<WorldRecords> lock_world(tickwire_world world) {
    Locked<WorldRecords> locked = lock<WorldRecords>(world.id);
    if (locked.index != 0) refuse_handle(world.id, WorldRecords::noun);
    return locked;
}

}  // namespace

extern "C" {

tickwire_result tickwire_world_get_info(tickwire_world world, tickwire_world_info* info) {
    return guard([&] { required(info, "info") = lock_world(world)->info(); });
}

tickwire_result tickwire_world_entities(tickwire_world world, const tickwire_kind* kind,
                                        const tickwire_values** entities, int32_t* count) {
    return guard([&] {
        auto& items = required(entities, "entities");
        auto& item_count = required(count, "count");
        const std::span listed = lock_world(world)->list(kind == nullptr ? nullptr : &kind_of(kind));
        items = listed.data();
        item_count = count_of(listed);
    });
}

tickwire_result tickwire_world_find(tickwire_world world, uint64_t id, tickwire_values* entity) {
    return guard([&] {
        const auto self = lock_world(world);
        Entity* found = self->world().find(id);
        required(entity, "entity") = found == nullptr ? tickwire_values{} : self->lend_once(*found);
    });
}

tickwire_result tickwire_world_spawn(tickwire_world world, const tickwire_kind* kind,
                                     tickwire_values* entity) {
    return guard([&] {
        const auto self = lock_world(world);
        auto& result = required(entity, "entity");
        result = self->lend_once(self->world().spawn(kind_of(kind)));
    });
}

tickwire_result tickwire_world_despawn(tickwire_world world, uint64_t id) {
    return guard([&] { lock_world(world)->despawn(id); });
}

tickwire_result tickwire_world_send(tickwire_world world, uint32_t player, tickwire_record event) {
    return guard([&] {
        const Record given = copy_of(event);
        const auto self = lock_world(world);
        player == 0 ? self->world().broadcast(given) : self->world().send(player, given);
    });
}

tickwire_result tickwire_world_random(tickwire_world world, double* number) {
    return guard([&] {
        auto& result = required(number, "number");
        result = lock_world(world)->world().random();
    });
}

}  // extern "C"
}  // namespace tickwire::capi
