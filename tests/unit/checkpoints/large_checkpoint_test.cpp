// Checkpoints that are too long for one key of the store.

#include "services/simulation/checkpoint/seal.hpp"
#include "tests/unit/match/fixture.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::testing {
namespace {

using ::testing::Contains;

const Kind long_memory{"long_memory", {number, items}};

/// The room runs on simulation 0 with one player, and its checkpoint takes five parts. Simulation 1 stands
/// by.
struct LargeRoom {
    static constexpr std::size_t part_bytes = 4000;

    LargeRoom() {
        match.bus().max_payload_bytes = part_bytes;
        game.saves = true;
        remember('a');
        client = &match.join();
        match.run_for(200ms);
        match.add_simulation();
        match.run_for(3s);
    }

    static Record memory_of(char letter, std::size_t size = 18'000) {
        Record memory{long_memory};
        memory.set(items, {std::string(size, letter)});
        return memory;
    }

    void remember(char letter, std::size_t size = 18'000) { game.memory = memory_of(letter, size); }
    [[nodiscard]] std::string restored() const { return game.restored_memory.get(items).at(0); }

    [[nodiscard]] std::vector<Store::Key> parts() {
        std::vector<Store::Key> keys;
        for (const auto& [key, entry] : match.store().entries) {
            if (key.name.starts_with("runners.runners.parts.")) keys.push_back(key);
        }
        return keys;
    }

    [[nodiscard]] std::uint32_t stored_version() {
        const std::string& value = match.store().entries.at({.name = "runners.runners"}).value;
        return sealed_version(parse<v1::Lease>(value).value().checkpoint());
    }

    /// Changes the room, and stops once the store has applied this many writes of the next checkpoint.
    void change_and_run_for_writes(Store::Revision count) {
        match.bus().faults.delay = 20ms;
        const Store::Revision target = match.store().last_revision + count;
        remember('b');
        for (int i = 0; i < 20'000 && match.store().last_revision < target; ++i) match.run_for(100us);
        ASSERT_GE(match.store().last_revision, target);
    }

    Runners game;
    Match match{game.definition()};
    VirtualClient* client = nullptr;
};

TEST(LargeCheckpoint, IsHandedOverWhole) {
    LargeRoom room;
    room.remember('b');
    room.match.drain_simulation(0);
    room.match.run_for(1s);
    EXPECT_EQ(room.match.simulation(1).stats().takeovers.at("continued"), 1U);
    EXPECT_EQ(room.restored(), std::string(18'000, 'b'));
}

TEST(LargeCheckpoint, HoldsAsManyEntitiesAsARoomMayHave) {
    Runners game{.saves = true};
    game.on_join = [&](Player& /*player*/) {
        while (game.world->entities().size() < limits::entities) game.world->spawn(runner).set(health, 9);
    };
    Match match{game.definition()};
    match.connect().write(join_message());
    match.run_for(10ms);
    match.add_simulation();
    match.drain_simulation(0);
    match.run_for(300ms);

    EXPECT_EQ(match.simulation(1).stats().takeovers.at("continued"), 1U);
    EXPECT_EQ(game.world->entities().size(), limits::entities);
    EXPECT_EQ(game.world->at(limits::entities).get(health), 9);
}

TEST(LargeCheckpoint, IsTheOldOrTheNewAfterACrashBetweenAnyTwoWrites) {
    std::string outcomes;
    for (Store::Revision writes = 1; writes <= 6; ++writes) {
        LargeRoom room;
        room.change_and_run_for_writes(writes);
        room.match.crash_simulation(0);
        room.match.run_for(6s);

        ASSERT_EQ(room.match.simulation(1).stats().takeovers.at("rolled_back"), 1U);
        outcomes += room.restored().front();
        EXPECT_EQ(room.restored(), std::string(18'000, outcomes.back()));
        EXPECT_EQ(room.parts().size(), 5U);
    }
    // The request that follows the fifth part, and names the parts in the lease, was on its way.
    EXPECT_EQ(outcomes, "aaaabb");
}

TEST(LargeCheckpoint, IsNotDamagedByAnOwnerThatWakesAfterItWasReplaced) {
    for (Store::Revision writes = 1; writes <= 6; ++writes) {
        LargeRoom room;
        room.change_and_run_for_writes(writes);
        room.match.stall_simulation(8s);
        room.remember('c');
        room.match.run_for(12s);
        ASSERT_EQ(room.match.simulation(0).stats().rooms_lost, 1U);

        room.match.crash_simulation(1);
        room.match.run_for(6s);
        EXPECT_EQ(room.restored(), std::string(18'000, 'c'));
        EXPECT_EQ(room.parts().size(), 5U);
    }
}

TEST(LargeCheckpoint, GetsThroughAStoreThatOftenFails) {
    LargeRoom room;
    room.match.bus().faults.loss = 0.1;
    room.remember('b', 40 * LargeRoom::part_bytes);
    const std::uint64_t before = room.match.simulation().stats().checkpoints;
    room.match.run_for(10s);
    EXPECT_GT(room.match.simulation().stats().checkpoint_failures, 0U);
    EXPECT_GT(room.match.simulation().stats().checkpoints, before);
    EXPECT_LE(room.parts().size(), 2 * 41U);
}

TEST(LargeCheckpoint, LeavesNoPartsOnceItShrinksOrTheRoomCloses) {
    LargeRoom room;
    EXPECT_EQ(room.stored_version(), 2U);
    room.remember('b', 10);
    room.match.run_for(1200ms);
    EXPECT_EQ(room.parts().size(), 0U);
    EXPECT_EQ(room.stored_version(), 1U);

    room.remember('c');
    room.match.run_for(1200ms);
    EXPECT_EQ(room.parts().size(), 5U);
    room.client->core().leave();
    room.match.run_for(1s);
    EXPECT_EQ(room.parts().size(), 0U);
}

TEST(LargeCheckpoint, WithAPartMissingIsKeptAsFarAsItGoes) {
    LargeRoom room;
    room.match.crash_simulation(0);
    auto& entries = room.match.store().entries;
    const std::vector<Store::Key> parts = room.parts();
    const std::string start = entries.at(parts[0]).value + entries.at(parts[1]).value;
    entries.erase(parts[2]);
    room.match.run_for(6s);

    EXPECT_THAT(room.match.notices(), Contains(HasSubstr("it is damaged: a part of it is missing")));
    EXPECT_EQ(room.client->core().stats().restarts, 1U);
    std::string kept;
    for (const auto& [key, entry] : entries)
        kept += key.bucket == Store::Bucket::unreadable ? entry.value : "";
    EXPECT_EQ(kept, start);
}

TEST(LargeCheckpoint, IsWrittenLessOftenBeyond8MiB) {
    LargeRoom room;
    room.match.bus().max_payload_bytes = 1 << 20;
    room.remember('b', 17 << 20);
    room.game.on_tick = [](World& world) { world.room().set(score, static_cast<int>(world.frame())); };
    const std::uint64_t before = room.match.simulation().stats().checkpoints;
    room.match.run_for(4s);
    EXPECT_EQ(room.match.simulation().stats().checkpoints - before, 2U);
}

TEST(LargeCheckpoint, BeyondTheLimitIsLoggedOnceAndCountedForAsLongAsItLasts) {
    LargeRoom room;
    room.remember('b', 16'384 * LargeRoom::part_bytes);
    room.match.run_for(3s);
    EXPECT_THAT(room.match.notices(), Contains(HasSubstr("and the limit is 65535872")).Times(1));
    EXPECT_GE(room.match.simulation().stats().checkpoint_failures, 3U);
    EXPECT_EQ(room.client->core().state(), ConnectionState::joined);
}

}  // namespace
}  // namespace tickwire::testing
