#include <tickwire/scene.hpp>

#include <algorithm>

namespace tickwire {

const Entity* Scene::find(EntityId id) const {
    const auto found = std::ranges::lower_bound(entities, id, {}, &Entity::id);
    return found != entities.end() && found->id() == id ? &*found : nullptr;
}

}  // namespace tickwire
