#include "clients/c/client/world.hpp"

namespace tickwire::capi {
namespace {

/// The entities in all the lists that one callback is lent.
constexpr std::size_t max_listed_entities = std::size_t{1} << 20;

}  // namespace

DescribedWorld::DescribedWorld(World& described, const Schema& schema)
    : world(described), entities(schema.entities), events(schema.events) {
    for (const auto& [name, value] : world.options()) options.push_back({name.c_str(), value.c_str()});
}

tickwire_world WorldRecords::open(const DescribedWorld& world) {
    world_ = &world;
    return {lend_writable(world.world.room()).record.id};
}

void WorldRecords::clear() {
    RecordSet::clear();
    lent_.clear();
    listed_ = 0;
}

tickwire_world_info WorldRecords::info() {
    return {.step = {world().rates().tick_seconds(), world().frame(), world().is_replay()},
            .room = entry(0).values,
            .options = {world_->options.data(), count_of(world_->options)},
            .entities = world_->entities.lend(),
            .events = world_->events.lend()};
}

tickwire_values WorldRecords::lend_once(Entity& entity) {
    if (const auto found = lent_.find(entity.id()); found != lent_.end()) return entry(found->second).values;
    const tickwire_values values = lend_writable(entity);
    lent_.emplace(entity.id(), entries_.size() - 1);
    return values;
}

std::span<const tickwire_values> WorldRecords::list(const Kind* kind) {
    std::vector<EntityId> ids;
    for (const auto& [id, entity] : world().entities()) {
        if (kind == nullptr || entity.kind().name() == kind->name()) ids.push_back(id);
    }
    if (listed_ + ids.size() > max_listed_entities)
        fail(TICKWIRE_ERROR_REFUSED,
             "one callback may list a million entities in all: keep a list, and reuse it");
    listed_ += ids.size();
    const std::span<tickwire_values> all = arrays_.take(ids.size());
    std::ranges::transform(ids, all.begin(), [&](EntityId id) { return lend_once(world().at(id)); });
    return all;
}

void WorldRecords::despawn(EntityId id) {
    // A predicted world keeps the entity's storage, so the pointers that were lent stay valid.
    world().despawn(id);
    if (const auto lent = lent_.extract(id)) entry(lent.mapped()) = {};
}

}  // namespace tickwire::capi
