#pragma once

#include "services/gateway/replica/replica.hpp"

#include <algorithm>
#include <unordered_set>

namespace tickwire {

/// Who one client is and where it looks from: all that decides what it may see.
struct Viewpoint {
    /// 0 for a spectator.
    PlayerId player = 0;
    EntityId avatar = 0;
    std::vector<std::string> groups;
    /// The entities that `can_see` has granted. With `sees_all`, it has granted them all.
    std::unordered_set<EntityId> sight;
    bool sees_all = false;
    /// The centre of the view. In a strict view, a client that has had no avatar has none.
    std::optional<Vec2> place;

    [[nodiscard]] bool is_in(Audience audience, const Replica::Entity& entity) const {
        switch (audience) {
            case Audience::owner:
                return player != 0 && (entity.placement.owner == player || entity.id == avatar);
            case Audience::group: return std::ranges::find(groups, entity.placement.group) != groups.end();
            case Audience::can_see: return sees_all || sight.contains(entity.id);
            default: return true;
        }
    }
};

}  // namespace tickwire
