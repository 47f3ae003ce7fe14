#include "proto/model/owned.hpp"

#include "proto/model/components.hpp"
#include "proto/model/detail.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Leaves out public integers and blobs, which the public state already has exactly.
bool is_for_owner(const Property& property) {
    return property.owner_only || property.is_continuous();
}

}  // namespace

Owned owned_part(const Entity& entity) {
    Owned owned{.id = entity.id()};
    owned.numbers.reserve(entity.numbers().size());
    for (const Kind::Slot& slot : entity.kind().slots()) {
        if (!is_for_owner(slot)) continue;
        if (slot.is_blob()) owned.blobs.push_back(entity.blobs()[slot.offset]);
        for (std::size_t i = 0; i < slot.width(); ++i)
            owned.numbers.push_back(entity.numbers()[slot.offset + i]);
    }
    return owned;
}

bool reveal(Entity& entity, const Owned& owned) {
    const Owned shape = owned_part(entity);
    if (owned.numbers.size() != shape.numbers.size() || owned.blobs.size() != shape.blobs.size())
        return false;

    Entity revealed = entity;
    auto number = owned.numbers.begin();
    auto blob = owned.blobs.begin();
    for (const Kind::Slot& slot : entity.kind().slots()) {
        if (!is_for_owner(slot)) continue;
        if (slot.is_blob()) revealed.blobs()[slot.offset] = *blob++;
        for (std::size_t i = 0; i < slot.width(); ++i) revealed.numbers()[slot.offset + i] = *number++;
    }
    if (check(revealed)) return false;
    entity = std::move(revealed);
    return true;
}

bool has_secrets(const Kind& kind) {
    return std::ranges::any_of(kind.slots(), &Property::owner_only);
}

Entity without_secrets(Entity entity) {
    for (const Kind::Slot& slot : entity.kind().slots()) {
        if (!slot.owner_only) continue;
        if (slot.is_blob()) entity.blobs()[slot.offset] = empty_blob(slot);
        for (std::size_t i = 0; i < slot.width(); ++i) entity.numbers()[slot.offset + i] = 0;
        if (slot.type == Type::quaternion) store(entity, slot, Quaternion{});
    }
    return entity;
}

}  // namespace tickwire
