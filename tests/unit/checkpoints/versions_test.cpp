// Simulations that read different versions of checkpoints, on one bus.

#include "services/simulation/checkpoint/seal.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::Contains;

/// Simulation 0 is of this build. With no rooms and the lowest id, it is the one that the gateway asks first.
class MixedVersions : public MatchTest {
protected:
    static constexpr std::uint32_t next_version = checkpoint_version + 1;

    void SetUp() override { game.saves = true; }

    /// Starts simulation 1, of the next version, and has it run the room with one player and a score of 7.
    VirtualClient& play_on_newer_simulation() {
        match.add_simulation({}, next_version);
        match.isolate_simulation(0, true);
        match.run_for(1s);
        VirtualClient& player = joined({.room = "runners"});
        game.world->room().set(score, 7);
        match.isolate_simulation(0, false);
        match.run_for(3s);
        EXPECT_EQ(match.simulation(1).stats().rooms, 1U);
        return player;
    }

    /// Stores a room as a simulation of the next version leaves it after a handover.
    void store_newer_room(const std::string& name) {
        v1::Lease lease;
        lease.set_epoch(1);
        lease.set_checkpoint(seal({}, next_version));
        match.store().entries[{.name = "runners." + name}] = {++match.store().last_revision,
                                                              lease.SerializeAsString()};
    }

    Store::Revision stored_revision() {
        return match.store().entries.at({.name = "runners.runners"}).revision;
    }

    static auto is_left_alone() { return HasSubstr("is left to a newer simulation"); }
};

TEST_F(MixedVersions, AnOlderSimulationPassesACrashedRoomToANewerOne) {
    VirtualClient& player = play_on_newer_simulation();
    match.add_simulation({}, next_version);
    match.crash_simulation(1);
    match.run_for(3s);

    EXPECT_THAT(match.notices(), Contains(is_left_alone()).Times(1));
    EXPECT_EQ(match.simulation(0).stats().rooms, 0U);
    EXPECT_EQ(match.simulation(2).stats().takeovers.at("rolled_back"), 1U);
    EXPECT_EQ(player.scene().room.get(score), 7);
    EXPECT_EQ(player.core().stats().restarts, 0U);
}

TEST_F(MixedVersions, AnOlderSimulationPassesAHandedOverRoomToANewerOneAtOnce) {
    VirtualClient& player = play_on_newer_simulation();
    match.add_simulation({}, next_version);
    match.run_for(1s);
    match.drain_simulation(1);
    match.run_for(150ms);

    EXPECT_THAT(match.notices(), Contains(is_left_alone()).Times(1));
    EXPECT_EQ(match.simulation(2).stats().takeovers.at("continued"), 1U);
    EXPECT_EQ(player.core().stats().rollbacks, 0U);
}

TEST_F(MixedVersions, ARoomWaitsUntouchedForANewerSimulationAndRefusesNewcomersMeanwhile) {
    VirtualClient& player = play_on_newer_simulation();
    match.crash_simulation(1);
    const Store::Revision revision = stored_revision();
    match.run_for(5s);
    VirtualClient& newcomer = joined({.room = "runners"});
    match.run_for(15s);

    EXPECT_THAT(newcomer.core().closure(), IsClosure(CloseCode::unavailable, "saved by a newer version"));
    EXPECT_EQ(stored_revision(), revision);
    EXPECT_EQ(match.store().entries.size(), 1U);
    EXPECT_THAT(match.notices(),
                ElementsAre("room runners/runners opened",
                            "room runners/runners is left to a newer simulation: its checkpoint is of "
                            "version 3, and this build reads up to 2"));

    match.add_simulation({}, next_version);
    match.run_for(3s);
    EXPECT_EQ(match.simulation(2).stats().takeovers.at("rolled_back"), 1U);
    EXPECT_EQ(game.world->room().get(score), 7);
    EXPECT_EQ(player.core().stats().rollbacks, 1U);
}

TEST_F(MixedVersions, ANewerSimulationWithoutTheGameIsNoHelp) {
    GameDefinition other = game.definition();
    other.name = "walkers";
    match.add_simulation(other, next_version);
    store_newer_room("runners");
    match.run_for(3s);
    EXPECT_THAT(joined({.room = "runners"}).core().closure(),
                IsClosure(CloseCode::unavailable, "saved by a newer version"));
}

TEST_F(MixedVersions, ASimulationThatHasJustStartedListensForNewerOnesBeforeRefusing) {
    store_newer_room("runners");
    VirtualClient& client = joined({.room = "runners"});
    EXPECT_THAT(match.notices(), ElementsAre(is_left_alone()));
    EXPECT_NE(client.core().state(), ConnectionState::closed);

    match.run_for(3s);
    EXPECT_EQ(client.core().closure().code, CloseCode::unavailable);
}

TEST_F(MixedVersions, EachRoomIsLoggedOnceAndAtMostTenInAMinute) {
    for (int i = 0; i < 15; ++i) store_newer_room("room-" + std::to_string(i));
    for (const int logged : {10, 15, 15}) {
        for (int i = 0; i < 15; ++i) match.join({.room = "room-" + std::to_string(i)});
        match.run_for(61s);
        EXPECT_THAT(match.notices(), Contains(is_left_alone()).Times(logged));
    }
}

TEST_F(MixedVersions, ANewerSimulationContinuesAnOlderRoom) {
    joined();
    match.add_simulation({}, next_version);
    match.drain_simulation(0);
    match.run_for(1s);
    EXPECT_EQ(match.simulation(1).stats().takeovers.at("continued"), 1U);
}

}  // namespace
}  // namespace tickwire::testing
