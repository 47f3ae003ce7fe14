#include <tickwire/scene.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {

const Entity* Scene::find(EntityId id) const {
    const auto found = std::ranges::lower_bound(entities, id, {}, &Entity::id);
    return found != entities.end() && found->id() == id ? &*found : nullptr;
}

Entity* Scene::find(EntityId id) {
    return const_cast<Entity*>(std::as_const(*this).find(id));
}

}  // namespace tickwire
