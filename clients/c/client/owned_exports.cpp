#include "clients/c/client/client.hpp"
#include "clients/core/ownership/spawn_check.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/free_protocol.hpp"

namespace tickwire::capi {
namespace {

/// Keys are never reused, so they need no generation.
UploadSlot& upload_slot(ClientObject& client, std::uint64_t key) {
    const bool is_possible = client.core().room() != nullptr && std::in_range<OwnedEntities::Key>(key);
    UploadSlot* slot =
        is_possible ? client.core().owned().find(static_cast<OwnedEntities::Key>(key)) : nullptr;
    if (slot == nullptr) fail(TICKWIRE_ERROR_HANDLE, "the entity has been despawned");
    return *slot;
}

void change_owned(tickwire_owned owned, tickwire_record values, std::int64_t now_us, bool is_teleport) {
    const auto client = lock(owned.client);
    UploadSlot& slot = upload_slot(*client, owned.key);
    const Record given = copy_of(values);
    Record changed = slot.values();
    if (!given.is(changed.kind()))
        fail(TICKWIRE_ERROR_TYPE, "the values are not of the entity's kind, '" + changed.kind().name() + "'");
    free_game::copy_declared(changed.kind(), given, changed);
    fail_if(TICKWIRE_ERROR_REFUSED,
            OwnedEntities::set(slot, changed, client->socket_time(now_us), is_teleport));
}

}  // namespace

extern "C" {

tickwire_upload_options tickwire_upload_options_defaults() {
    const UploadOptions defaults;
    return {defaults.threshold, defaults.send_interval.count(), defaults.max_wait.count()};
}

tickwire_result tickwire_client_spawn(tickwire_client client, tickwire_record values,
                                      const tickwire_upload_options* options, int64_t now_us,
                                      tickwire_owned* owned) {
    return guard([&] {
        const auto self = lock(client);
        auto& result = required(owned, "owned");
        const auto& given = required(options, "options");
        const UploadOptions uploads{given.threshold, Duration{given.send_interval_us},
                                    Duration{given.max_wait_us}};
        const Record entity = copy_of(values);
        ClientCore& core = self->core();
        fail_if(TICKWIRE_ERROR_REFUSED, check_spawn(core, uploads));
        if (!index_of(entity.kind(), core.room()->schema.entities))
            fail(TICKWIRE_ERROR_TYPE, "the schema has no kind of entity like '" + entity.kind().name() + "'");
        fail_if(TICKWIRE_ERROR_REFUSED, core.spawn(entity, uploads, self->socket_time(now_us)));
        result = {client, core.owned().newest()};
    });
}

tickwire_result tickwire_owned_get(tickwire_owned owned, tickwire_record values) {
    return guard([&] {
        Record current = upload_slot(*lock(owned.client), owned.key).values();
        RecordAccess{values}.own().assign(std::move(current));
    });
}

tickwire_result tickwire_owned_set(tickwire_owned owned, tickwire_record values, int64_t now_us) {
    return guard([&] { change_owned(owned, values, now_us, false); });
}

tickwire_result tickwire_owned_teleport(tickwire_owned owned, tickwire_record values, int64_t now_us) {
    return guard([&] { change_owned(owned, values, now_us, true); });
}

tickwire_result tickwire_owned_id(tickwire_owned owned, uint64_t* id) {
    return guard([&] { required(id, "id") = upload_slot(*lock(owned.client), owned.key).id(); });
}

tickwire_result tickwire_owned_despawn(tickwire_owned owned) {
    return guard([&] { upload_slot(*lock(owned.client), owned.key).despawn(); });
}

}  // extern "C"
}  // namespace tickwire::capi
