#include "examples/swarm/swarm.hpp"
#include "tests/support/match.hpp"

#include <gmock/gmock.h>

namespace swarm {
namespace {

using namespace std::chrono_literals;
using tickwire::Entity;

bool is_hunter(const Entity& entity) {
    return entity.kind().name() == "hunter";
}

TEST(Swarm, StaysFullAndInItsSeaWhileFishAreCaught) {
    const tickwire::GameDefinition game = definition();
    tickwire::World world{game.schema, {}};
    const auto sea = game.create(world);
    const tickwire::EntityId last_at_first = world.entities().rbegin()->first;
    for (int tick = 0; tick < 30 * 60; ++tick) sea->tick();

    EXPECT_EQ(world.entities().size(), 10'006U);
    EXPECT_GT(world.entities().rbegin()->first, last_at_first);
    for (const auto& [id, entity] : world.entities())
        ASSERT_LT(length(entity.get(position)), world.room().get(sea_size));
}

TEST(Swarm, SwimsOnAfterAHandOver) {
    tickwire::testing::Match match{definition()};
    tickwire::testing::VirtualClient& viewer = match.join({.spectator = true});
    match.add_simulation();
    match.run_for(1s);
    match.drain_simulation(0);
    match.run_for(1s);
    const std::vector<Entity> before = viewer.scene().entities;
    match.run_for(500ms);

    EXPECT_EQ(viewer.core().stats().restarts, 0U);
    EXPECT_EQ(std::ranges::count_if(viewer.scene().entities, is_hunter), 6);
    const auto has_moved = [&](const Entity& old) {
        const Entity* now = viewer.scene().find(old.id());
        return now != nullptr && length(now->get(position) - old.get(position)) > 0.5;
    };
    EXPECT_GT(std::ranges::count_if(before, has_moved), std::ssize(before) / 2);
}

}  // namespace
}  // namespace swarm
