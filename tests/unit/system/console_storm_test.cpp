#include "tests/support/runners.hpp"
#include "tests/support/virtual_console.hpp"
#include "tests/unit/system/seeds.hpp"

#include <gtest/gtest.h>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

/// A page looks at a room that moves and crashes, over a bus that loses, repeats and reorders messages.
void watch_through_storm(std::uint32_t seed) {
    std::mt19937 random{seed};
    Runners game{.saves = seed % 4 != 0};
    Match match{game.definition(), {.seed = seed}};
    VirtualConsole console{match};
    bool is_calm = false;
    game.on_tick = [&](World& world) {
        if (is_calm || world.frame() % 10 != 0) return;
        world.room().set(score, static_cast<int>(random() % 1000));
        world.spawn(runner).set(health, static_cast<int>(world.frame()));
    };
    match.join({.room = "hall", .rejoin = true}).frames_per_second = 5;
    ConsolePage& page = console.sign_in();
    page.open("runners", "hall");

    std::size_t simulation = 0;
    std::uint64_t agent = 2;
    for (int misfortune = 0; misfortune < 6; ++misfortune) {
        match.bus().faults = {.loss = 0.1 * static_cast<double>(random() % 3), .repeats = 0.1, .delay = 80ms};
        match.run_for(std::chrono::milliseconds{random() % 1500});
        if (random() % 2 == 0) continue;
        match.add_simulation();
        if (random() % 2 == 0) match.drain_simulation(simulation);
        match.run_for(300ms);
        console.remove_agent(agent);
        match.crash_simulation(simulation++);
        agent = console.add_agent({.simulation = &match.simulation(simulation)});
    }
    is_calm = true;
    match.bus().faults = {};
    match.run_for(15s);

    ASSERT_EQ(match.simulation(simulation).stats().rooms, 1U);
    EXPECT_EQ(page.text("/state/properties/values/0"), std::to_string(game.world->room().get(score)));
    EXPECT_EQ(page.number("/state/kinds/0/count"), static_cast<double>(game.world->entities().size()));
    EXPECT_EQ(page.number("/room/players/total"),
              static_cast<double>(match.simulation(simulation).stats().players));
}

TEST(System, LeavesTheConsoleWithTheRoomsOwnState) {
    const auto [first, count] = Seeds{};
    for (std::uint32_t seed = first; seed < first + (count + 4) / 5; ++seed) {
        SCOPED_TRACE("FIRST_SEED=" + std::to_string(seed) + " SEEDS=1");
        watch_through_storm(seed);
    }
}

}  // namespace
}  // namespace tickwire::testing
