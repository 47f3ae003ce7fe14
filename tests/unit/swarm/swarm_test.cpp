#include "examples/swarm/swarm.hpp"

#include <tickwire/testing.hpp>

#include <gmock/gmock.h>

namespace swarm {
namespace {

using namespace std::chrono_literals;
using tickwire::Entity;

/// As often as a swimmer decides. A snapshot of every fish in each of 60 frames would take the tests long.
const tickwire::TestRoomOptions slow_ticks{.tick_rate = 10};

bool is_hunter(const Entity& entity) {
    return entity.kind().name() == "hunter";
}

TEST(Swarm, StaysFullAndInItsSeaWhileFishAreCaught) {
    tickwire::TestRoom room{definition(), slow_ticks};
    const tickwire::World& world = room.world();
    const tickwire::EntityId last_at_first = world.entities().rbegin()->first;
    room.step(30s);

    EXPECT_EQ(world.entities().size(), 10'006U);
    EXPECT_GT(world.entities().rbegin()->first, last_at_first);
    for (const auto& [id, entity] : world.entities())
        ASSERT_LT(length(entity.get(position)), world.room().get(sea_size));
}

TEST(Swarm, SwimsOnAfterARestore) {
    tickwire::TestRoom room{definition(), slow_ticks};
    const tickwire::TestPlayer& viewer = room.join({.spectator = true});
    room.step(500ms);
    const std::vector<Entity> before = viewer.view().entities;
    room.restore(room.save());
    EXPECT_THAT(viewer.view().entities, testing::IsSubsetOf(before));
    room.step(500ms);

    EXPECT_EQ(std::ranges::count_if(viewer.view().entities, is_hunter), 6);
    const auto has_moved = [&](const Entity& old) {
        const Entity* now = viewer.view().find(old.id());
        return now != nullptr && length(now->get(position) - old.get(position)) > 0.5;
    };
    EXPECT_GT(std::ranges::count_if(before, has_moved), std::ssize(before) / 2);
}

}  // namespace
}  // namespace swarm
