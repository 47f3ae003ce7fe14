// What a room stores while nothing in it changes.

#include "tests/unit/match/desk.hpp"

namespace tickwire::testing {
namespace {

/// The room runs on simulation 0, with a player who stands still. Simulation 1 stands by.
class UnchangedRoom : public MatchTest {
protected:
    void SetUp() override {
        game.saves = true;
        game.memory = note_of(1);
        client = &joined();
        client->hold(fire, false);
        match.add_simulation();
        match.run_for(3s);
    }

    Store::Revision writes_in(Duration duration) {
        const Store::Revision before = match.store().last_revision;
        match.run_for(duration);
        return match.store().last_revision - before;
    }

    /// Crashes the owner, and returns the frame at which the next owner takes the room up.
    Frame frame_after_crash(std::size_t owner) {
        Frame frame = -1;
        game.on_restore = [&] { frame = game.world->frame(); };
        match.crash_simulation(owner);
        for (int i = 0; i < 500 && frame < 0; ++i) match.run_for(10ms);
        game.on_restore = nullptr;
        return frame;
    }

    VirtualClient* client = nullptr;
};

TEST_F(UnchangedRoom, WritesNothingThoughInputsAndEventsArrive) {
    const std::uint64_t checkpoints = match.simulation().stats().checkpoints;
    client->hold(fire, true);
    ASSERT_FALSE(client->core().send(note_of(5)));
    EXPECT_EQ(writes_in(10s), 0U);
    EXPECT_THAT(game.notes, ElementsAre(5));
    EXPECT_EQ(match.simulation().stats().checkpoints, checkpoints);
    EXPECT_EQ(match.simulation().stats().checkpoint_failures, 0U);
}

TEST_F(UnchangedRoom, WritesOnceForEachKindOfChange) {
    World& world = *game.world;
    const std::map<std::string, std::function<void()>> changes{
        {"a property", [&] { world.room().set(score, 1); }},
        {"a value too small to send", [&] { world.at(1).set(position, {1e-9, 0}); }},
        {"a secret", [&] { world.at(1).set(secret, "ace"); }},
        {"an id", [&] { world.despawn(world.spawn(runner).id()); }},
        {"the game's record", [&] { game.memory = note_of(2); }},
        {"a timer", [&] { world.set_timer("turn", 10min); }},
        {"a group", [&] { world.set_group(1, "red"); }},
        {"the lock", [&] { world.set_locked(true); }},
        {"the owner's connection", [&] { client->cut(10s); }},
    };
    for (const auto& [name, change] : changes) {
        change();
        EXPECT_EQ(writes_in(3s), 1U) << name;
    }
}

TEST_F(UnchangedRoom, GoesBackByAboutASecondAfterACrash) {
    match.run_for(10s);
    const Frame frame = game.world->frame();
    EXPECT_THAT(frame - frame_after_crash(0), ::testing::AllOf(::testing::Ge(0), ::testing::Le(75)));
}

TEST_F(UnchangedRoom, KeepsItsTimeThroughTwoCrashesInARow) {
    match.add_simulation();
    match.run_for(10s);
    const Frame frame = frame_after_crash(0);
    EXPECT_EQ(frame_after_crash(match.simulation(1).stats().rooms == 1 ? 1 : 2), frame);
}

TEST_F(UnchangedRoom, DoesNotSkipTheFrameOfAChangeThatACrashHasLost) {
    const Frame change = game.world->frame() + 400;
    game.on_tick = [change](World& world) {
        if (world.frame() == change) world.room().set(score, 7);
    };
    while (game.world->frame() < change) match.run_for(5ms);
    EXPECT_LT(frame_after_crash(0), change);
    match.run_for(2s);
    EXPECT_EQ(game.world->room().get(score), 7);
}

TEST_F(UnchangedRoom, RenewsItsLeaseBeforeTheStoreWouldForgetIt) {
    // The store's time passes only while some room writes.
    joined({.room = "busy"});
    joined({.room = "busier"});
    game.on_tick = [](World& world) {
        if (world.room_name() != "runners") world.room().set(score, static_cast<int>(world.frame()));
    };
    for (int i = 0; i < 15; ++i) {
        match.run_for(LocalStore::room_lifetime / 6);
        ASSERT_TRUE(match.store().entries.contains({.name = "runners.runners"}));
    }
}

TEST_F(UnchangedRoom, IsWrittenAgainOnceTheStoreHasLostEverything) {
    match.store().entries.clear();
    ++match.store().incarnation;
    EXPECT_EQ(writes_in(1s), 1U);
    EXPECT_GT(frame_after_crash(0), 0);
}

TEST_F(UnchangedRoom, IsGivenUpOnceItsLostLeaseHasGoneToAnotherSimulation) {
    match.store().entries.clear();
    v1::Summons summons;
    summons.set_game("runners");
    summons.set_room("runners");
    match.bus().publish(subjects::summons(2), summons.SerializeAsString());
    match.run_for(1s);
    EXPECT_EQ(match.simulation(0).stats().rooms_lost, 1U);
    EXPECT_EQ(match.simulation(1).stats().rooms, 1U);
}

/// The same for a room with no tick, which sleeps.
class SleepingRoomsCheckpoint : public DeskTest {};

TEST_F(SleepingRoomsCheckpoint, KeepsTheTimeThatItsTimerHadLeftThroughACrash) {
    in_game([this] { desk.world->set_timer("turn", 14s); });
    match.run_for(12s);
    bool is_restored = false;
    desk.on_create = [&] { is_restored = true; };
    match.add_simulation();
    match.crash_simulation(0);
    for (int i = 0; i < 500 && !is_restored; ++i) match.run_for(10ms);

    match.run_for(1800ms);
    EXPECT_THAT(desk.fired, ElementsAre());
    match.run_for(1400ms);
    EXPECT_EQ(desk.fired.size(), 1U);
}

}  // namespace
}  // namespace tickwire::testing
