#pragma once

#include "clients/native/session.hpp"

#include <tickwire/owned_entity.hpp>

namespace tickwire {

struct OwnedEntity::Impl {
    /// Spawns it, or throws as `Client::spawn` does.
    Impl(Session& owner, const Record& values, const UploadOptions& options);

    /// Calls `use` with the entity's slot, or with null if the entity or its client is gone.
    template <class Use>
    auto with_slot(Use use) {
        const std::shared_ptr<Session> alive = session.lock();
        if (!alive) return use(nullptr);
        return alive->update([&](LinkedCore& linked) { return use(linked.core().owned().find(key)); });
    }

    std::weak_ptr<Session> session;
    OwnedEntities::Key key = 0;
};

}  // namespace tickwire
