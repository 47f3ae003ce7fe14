#include "tests/unit/system/intrigue.hpp"

#include "tests/support/runners.hpp"

namespace tickwire::testing::intrigue {

const Kind plot{"plot", {position, health}, Audience::group};
const Kind spy{"spy", {position, health}, Audience::can_see};

std::string group_of(std::uint64_t id) {
    return id % 2 == 0 ? "even" : "odd";
}

void advance(World& world, int count) {
    std::vector<EntityId> spent;
    for (const auto& [id, entity] : world.entities()) {
        if (!entity.is(plot) && !entity.is(spy)) continue;
        if (count % 3 == 0) world.at(id).set(position, entity.get(position) + Vec2{-0.9, 0.4});
        if (count - entity.get(health) > 40) spent.push_back(id);
    }
    for (const EntityId id : spent) world.despawn(id);
    if (count % 9 != 0) return;
    Entity& entity = world.spawn(count % 2 == 0 ? plot : spy);
    entity.set(health, count);
    world.set_group(entity.id(), group_of(entity.id()));
}

bool is_shown(const World& world, PlayerId player, const Entity& entity) {
    if (entity.is(plot)) return player != 0 && group_of(player) == group_of(entity.id());
    const auto turn = static_cast<std::uint64_t>(world.room().get(score) / 10);
    return !entity.is(spy) || player == 0 || (player + entity.id() + turn) % 3 != 0;
}

}  // namespace tickwire::testing::intrigue
