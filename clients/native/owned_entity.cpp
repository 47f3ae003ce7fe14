#include "clients/native/owned_entity_impl.hpp"

#include "clients/core/ownership/spawn_check.hpp"
#include "proto/model/free_protocol.hpp"
#include "proto/model/values/conversion.hpp"

#include <tickwire/client.hpp>

#include <stdexcept>

namespace tickwire {
namespace {

constexpr const char* despawned = "the entity has been despawned";

void throw_if(const std::optional<Error>& error) {
    if (error) throw std::invalid_argument(error->message);
}

/// Callers declare only the fields that they use, so their records are laid out unlike the server's.
std::optional<Error> copy_changes(const Record& changes, Record& entity) {
    for (const Kind::Slot& from : changes.kind().slots()) {
        const Kind::Slot* to = entity.kind().find(from.name);
        if (to != nullptr && !to->is_blob() && to->offset >= free_game::declared_numbers(entity.kind()))
            return Error{"property '" + from.name + "' of '" + entity.kind().name() +
                         "' is the server's to set"};
    }
    return copy_by_name(changes, entity);
}

Record entity_like(const Record& values, ClientCore& core) {
    const std::vector<Kind>& kinds = core.room()->schema.entities;
    const auto kind = std::ranges::find(kinds, values.kind().name(), &Kind::name);
    if (kind == kinds.end())
        throw std::invalid_argument("the schema has no kind of entity named '" + values.kind().name() + "'");
    Record entity{*kind};
    throw_if(copy_changes(values, entity));
    return entity;
}

}  // namespace

OwnedEntity::Impl::Impl(Session& owner, const Record& values, const UploadOptions& options)
    : session(owner.weak_from_this()) {
    owner.update([&](LinkedCore& linked) {
        ClientCore& core = linked.core();
        throw_if(check_spawn(core, options));
        throw_if(core.spawn(entity_like(values, core), options, Client::now()));
        key = core.owned().newest();
    });
}

std::optional<Error> OwnedEntity::set(const Record& changes) {
    return change(changes, false);
}

std::optional<Error> OwnedEntity::teleport(const Record& changes) {
    return change(changes, true);
}

std::optional<Error> OwnedEntity::change(const Record& changes, bool is_teleport) {
    return impl_->with_slot([&](UploadSlot* slot) -> std::optional<Error> {
        if (slot == nullptr) return Error{despawned};
        Record changed = slot->values();
        if (auto error = copy_changes(changes, changed)) return error;
        return OwnedEntities::set(*slot, changed, Client::now(), is_teleport);
    });
}

Record OwnedEntity::values() const {
    return impl_->with_slot([](const UploadSlot* slot) {
        if (slot == nullptr) misuse(despawned);
        return slot->values();
    });
}

EntityId OwnedEntity::id() const {
    return impl_->with_slot([](const UploadSlot* slot) { return slot != nullptr ? slot->id() : 0; });
}

void OwnedEntity::despawn() {
    impl_->with_slot([](UploadSlot* slot) {
        if (slot != nullptr) slot->despawn();
    });
}

}  // namespace tickwire
