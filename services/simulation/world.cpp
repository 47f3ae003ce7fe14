#include <tickwire/world.hpp>

#include <tickwire/limits.hpp>

#include <string>
#include <utility>

namespace tickwire {

World::World(Schema schema, Rates rates) : schema_(std::move(schema)), rates_(rates), room_(schema_.room) {}

Entity& World::spawn(const Kind& kind) {
    if (!index_of(kind, schema_.entities))
        misuse("the schema has no kind of entity like '" + kind.name() + "'");
    if (entities_.size() == limits::entities) {
        misuse("a room holds at most " + std::to_string(limits::entities) + " entities");
    }
    const EntityId id = next_id_++;
    return entities_.try_emplace(entities_.end(), id, id, kind)->second;
}

Entity* World::find(EntityId id) {
    const auto found = entities_.find(id);
    return found == entities_.end() ? nullptr : &found->second;
}

Entity& World::at(EntityId id) {
    Entity* entity = find(id);
    if (entity == nullptr) misuse("there is no entity " + std::to_string(id));
    return *entity;
}

}  // namespace tickwire
