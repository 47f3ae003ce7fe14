#include "services/simulation/checkpoint/seal.hpp"
#include "tests/unit/match/fixture.hpp"
#include "tests/unit/match/heard.hpp"

namespace tickwire::testing {
namespace {

using ::testing::Contains;

/// The room runs on simulation 0, with a player on each of two gateways. Simulation 1 stands by.
class Failover : public MatchTest {
protected:
    void SetUp() override {
        game.saves = true;
        match.add_gateway();
        clients = {&joined({}, {.latency = 20ms}), &joined({}, {.latency = 40ms})};
        match.add_simulation();
        for (VirtualClient* client : clients) client->hold(move, {1, 0});
        match.run_for(3500ms);
    }

    /// How long it takes until every client has had another snapshot, after those on their way.
    Duration pause() {
        const TimePoint start = match.now();
        match.run_for(100ms);
        for (VirtualClient* client : clients) {
            const auto before = client->core().stats().snapshots;
            while (client->core().stats().snapshots == before && match.now() < start + 20s)
                match.run_for(5ms);
        }
        return match.now() - start;
    }

    /// They kept their sockets and seats, and their inputs move them.
    void expect_play_goes_on() {
        match.run_for(1s);
        for (PlayerId player = 1; VirtualClient * client : clients) {
            EXPECT_EQ(client->attempts(), 1U);
            EXPECT_EQ(client->core().room()->player, player++);
            const double x = game.x_of(client->core().avatar());
            match.run_for(1s);
            EXPECT_NEAR(game.x_of(client->core().avatar()) - x, run_speed, 0.5);
        }
    }

    std::string& stored() { return match.store().entries.at({.name = "runners.runners"}).value; }

    /// Crashes the owner, and changes the checkpoint that it has left. Returns the result.
    std::string crash_and_alter(const std::function<void(v1::SealedCheckpoint&)>& alter) {
        return crash_and_alter_lease([&](v1::Lease& lease) {
            auto sealed = parse<v1::SealedCheckpoint>(lease.checkpoint()).value();
            alter(sealed);
            lease.set_checkpoint(sealed.SerializeAsString());
        });
    }

    /// Likewise the lease around it. Returns its checkpoint.
    std::string crash_and_alter_lease(const std::function<void(v1::Lease&)>& alter) {
        match.crash_simulation(0);
        v1::Lease lease = parse<v1::Lease>(stored()).value();
        alter(lease);
        stored() = lease.SerializeAsString();
        return lease.checkpoint();
    }

    void expect_restart_keeping(const std::string& checkpoint, const std::string& cause) {
        match.run_for(5s);
        EXPECT_THAT(match.notices(), Contains(HasSubstr(cause)).Times(1));
        const auto& [key, entry] = *match.store().entries.rbegin();
        EXPECT_EQ(key.bucket, Store::Bucket::unreadable);
        EXPECT_EQ(entry.value, checkpoint);
        EXPECT_THAT(match.notices(), Contains(HasSubstr("is kept as " + key.name)));
        EXPECT_EQ(clients[0]->core().stats().restarts, 1U);
    }

    std::vector<VirtualClient*> clients;
};

TEST_F(Failover, GoesOnFromTheLastCheckpointAfterACrash) {
    game.world->at(1).set(secret, "ace");
    game.world->room().set(score, 7);
    match.run_for(1200ms);
    const Frame frame = game.world->frame();
    match.crash_simulation(0);

    EXPECT_LT(pause(), 3s);
    EXPECT_THAT(frame - game.restored_at, ::testing::AllOf(::testing::Ge(0), ::testing::Le(60)));
    expect_play_goes_on();
    EXPECT_EQ(clients[0]->avatar().get(secret), "ace");
    EXPECT_EQ(clients[1]->scene().room.get(score), 7);
    EXPECT_EQ(clients[0]->core().stats().rollbacks, 1U);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2", "restore 1 2"));
}

TEST_F(Failover, NeverReusesAnIdThatWasRolledBack) {
    const EntityId lost = game.world->spawn(runner).id();
    match.crash_simulation(0);
    match.add_simulation();
    pause();
    const EntityId lost_again = game.world->spawn(runner).id();
    match.crash_simulation(match.simulation(1).stats().rooms == 1 ? 1 : 2);
    pause();

    EXPECT_EQ(game.world->find(lost), nullptr);
    EXPECT_GT(lost_again, lost);
    EXPECT_GT(game.world->spawn(runner).id(), lost_again);
}

TEST_F(Failover, SeatsAPlayerWhoJoinedAfterTheLastCheckpoint) {
    clients.push_back(&match.join());
    match.run_for(60ms);
    clients.back()->hold(move, {1, 0});
    match.crash_simulation(0);
    pause();
    expect_play_goes_on();
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2", "join 3", "restore 1 2", "join 3"));
}

TEST_F(Failover, RestartsAGameThatSavesNothingAndSaysSo) {
    game.saves = false;
    match.run_for(1s);
    match.crash_simulation(0);
    EXPECT_LT(pause(), 3s);
    EXPECT_LT(game.world->frame(), 30);
    expect_play_goes_on();
    EXPECT_EQ(clients[1]->core().stats().restarts, 1U);
    EXPECT_EQ(match.simulation(1).stats().takeovers.at("restarted"), 1U);
}

TEST_F(Failover, HandsOverWithoutLosingAnInputOrAnEvent) {
    Heard heard{*clients[1]};
    int sent = 0;
    game.on_tick = [&](World& world) { world.broadcast(note_of(++sent)); };
    clients[1]->core().set_prediction({.step = [](Entity& avatar, const Record& input, StepInfo step) {
        run(avatar, input, step.seconds);
    }});
    match.run_for(1s);
    const auto before = clients[1]->core().stats();
    for (int i = 1; i <= 60; ++i) {
        if (i == 20) {
            match.drain_simulation(0);
            match.stall_simulation(280ms, 1);
        }
        ASSERT_FALSE(clients[1]->core().send(note_of(i)));
        match.run_for(10ms);
    }
    game.on_tick = nullptr;
    expect_play_goes_on();

    EXPECT_TRUE(match.simulation(0).is_drained());
    EXPECT_EQ(match.simulation(1).stats().takeovers.at("continued"), 1U);
    EXPECT_EQ(game.notes, one_to(60));
    EXPECT_EQ(heard.notes, one_to(sent));
    EXPECT_EQ(heard.losses, 0);
    const auto after = clients[1]->core().stats();
    EXPECT_EQ(after.rollbacks + after.restarts, 0U);
    EXPECT_EQ(after.corrections, before.corrections);
}

TEST_F(Failover, WaitsForBackgroundWorkBeforeHandingOver) {
    World& world = *game.world;
    world.run_in_background([] { return 9; }, [&world](int result) { world.room().set(score, result); });
    match.drain_simulation(0);
    match.run_for(1s);
    EXPECT_EQ(match.simulation(1).stats().rooms, 1U);
    EXPECT_EQ(game.world->room().get(score), 9);
}

TEST_F(Failover, KeepsAHandedOverRoomForASimulationThatStartsLater) {
    match.crash_simulation(1);
    match.drain_simulation(0);
    match.run_for(15s);
    match.add_simulation();
    EXPECT_LT(pause(), 500ms);
    expect_play_goes_on();
    EXPECT_EQ(clients[0]->core().stats().rollbacks, 0U);
}

TEST_F(Failover, SilencesAnOwnerThatWakesAfterItWasReplaced) {
    const World* old_world = game.world;
    match.stall_simulation(10s);
    game.on_tick = [&](World& world) { EXPECT_NE(&world, old_world); };
    EXPECT_LT(pause(), 3s);
    match.run_for(9s);
    game.on_tick = nullptr;

    EXPECT_EQ(match.simulation(0).stats().rooms, 0U);
    EXPECT_EQ(match.simulation(0).stats().rooms_lost, 1U);
    EXPECT_EQ(clients[0]->core().stats().rollbacks, 1U);
    expect_play_goes_on();
}

TEST_F(Failover, NeverRunsARoomTwiceWhenItsOwnerIsCutOff) {
    const World* old_world = game.world;
    game.on_tick = [&](World& world) { EXPECT_EQ(&world, game.world); };
    match.isolate_simulation(0, true);
    match.run_for(5s);
    ASSERT_NE(game.world, old_world);
    match.isolate_simulation(0, false);
    expect_play_goes_on();
    EXPECT_EQ(match.simulation(0).stats().rooms_lost, 1U);
}

TEST_F(Failover, LeavesARoomWhereItIsThroughAnOutageOfTheBus) {
    match.bus().is_down = true;
    match.run_for(15s);
    EXPECT_FALSE(match.gateway().is_ready());
    EXPECT_FALSE(match.simulation().is_connected(match.now()));
    match.bus().is_down = false;

    EXPECT_LT(pause(), 1s);
    expect_play_goes_on();
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
    EXPECT_EQ(clients[0]->core().stats().rollbacks, 0U);
}

TEST_F(Failover, WritesItsLeaseAgainIfTheStoreForgetsIt) {
    match.store().entries.clear();
    match.run_for(2s);
    match.crash_simulation(0);
    pause();
    expect_play_goes_on();
    EXPECT_EQ(clients[0]->core().stats().rollbacks, 1U);
}

TEST_F(Failover, ReachesASimulationWhoseClaimWasAppliedWithoutItsKnowing) {
    v1::Lease claim;
    claim.set_owner(1);
    claim.set_epoch(1);
    match.store().entries[{.name = "runners.other"}] = {1, claim.SerializeAsString()};
    EXPECT_EQ(joined({.room = "other"}).core().state(), ConnectionState::joined);
    EXPECT_EQ(match.simulation(0).stats().rooms, 2U);
}

TEST_F(Failover, LetsThePlayersOfADeadGatewayResumeOnAnotherOrExpire) {
    joined({.reconnect_for = {}});
    match.crash_gateway(0);
    match.run_for(2s);
    EXPECT_EQ(clients[0]->core().state(), ConnectionState::joined);
    EXPECT_EQ(clients[0]->core().avatar(), 1U);

    match.run_for(19s);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2", "join 3"));
    match.run_for(3s);
    EXPECT_EQ(game.calls.back(), "leave 3");
}

TEST_F(Failover, TakesBackTheMembersOfAGatewayThatWasOnlyCutOff) {
    match.isolate_gateway(1, true);
    match.run_for(4s);
    match.isolate_gateway(1, false);
    expect_play_goes_on();
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
}

TEST_F(Failover, KeepsADamagedCheckpoint) {
    expect_restart_keeping(crash_and_alter([](auto& sealed) { sealed.mutable_body()->back() ^= 1; }),
                           "it is damaged: its checksum is wrong");
    expect_play_goes_on();
}

TEST_F(Failover, KeepsAValueThatIsNoLeaseButLooksLikeANewerCheckpoint) {
    match.crash_simulation(0);
    const std::string value = stored() = seal({}, checkpoint_version + 1);
    expect_restart_keeping(value, "it is of version 3, and this build reads up to 2");
}

TEST_F(Failover, KeepsACheckpointThatTheGameRefuses) {
    game.on_restore = [] { throw std::runtime_error("the map has changed"); };
    expect_restart_keeping(crash_and_alter([](auto&) {}), "the map has changed");
}

TEST_F(Failover, GivesOutNoEntityIdThatGatewaysWouldRefuse) {
    expect_restart_keeping(crash_and_alter_lease([](auto& lease) { lease.set_next_entity(1ULL << 53U); }),
                           "it is damaged");
    EXPECT_EQ(clients[0]->scene().entities.size(), 2U);
}

TEST_F(Failover, GivesOutNoPlayerIdThatWouldWrap) {
    expect_restart_keeping(crash_and_alter_lease([](auto& lease) { lease.set_next_player(UINT32_MAX); }),
                           "it is damaged");
}

TEST_F(Failover, KeepsACheckpointWithASeatWhoseIdWouldBeGivenOutAgain) {
    expect_restart_keeping(crash_and_alter_lease([](auto& lease) { lease.set_next_player(2); }),
                           "a player's id was never given out");
}

TEST_F(Failover, KeepsACheckpointThatWasHandedOverWithoutAnEpoch) {
    const auto forget_epoch = [](v1::Lease& lease) {
        v1::Checkpoint checkpoint = unseal(lease.checkpoint());
        checkpoint.clear_client_epoch();
        lease.set_checkpoint(seal(checkpoint));
        lease.clear_owner();
    };
    expect_restart_keeping(crash_and_alter_lease(forget_epoch), "it has no epoch");
}

TEST_F(Failover, KeepsACheckpointWithAValueThatNoGameShouldStepWith) {
    const auto spoil = [](v1::Lease& lease) {
        v1::Checkpoint checkpoint = unseal(lease.checkpoint());
        checkpoint.mutable_entities(0)->set_numbers(0, std::nan(""));
        lease.set_checkpoint(seal(checkpoint));
    };
    expect_restart_keeping(crash_and_alter_lease(spoil), "property 'position' of 'runner' is not finite");
}

TEST_F(Failover, KeepsAValueThatIsNoLeaseAtAll) {
    match.crash_simulation(0);
    stored() = "\xff garbage";
    expect_restart_keeping("\xff garbage", "it is no checkpoint at all");
}

TEST_F(Failover, AStateThatIsTooLargeForTheBusTravelsInFragments) {
    for (int i = 0; i < 300; ++i) game.world->spawn(runner).set(items, {std::string(4000, 'i')});
    match.run_for(1s);
    match.add_gateway();
    VirtualClient& latecomer = match.join();
    VirtualClient& another = match.join();
    match.run_for(1s);
    for (const VirtualClient* client : {clients[0], &latecomer, &another})
        EXPECT_EQ(client->scene().entities.size(), game.world->entities().size());
}

TEST_F(Failover, DoesNotBringBackARoomThatHasClosed) {
    for (VirtualClient* client : clients) client->core().leave();
    match.run_for(1s);
    match.crash_simulation(0);
    game.calls.clear();
    match.join();
    match.run_for(1s);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
}

TEST(Placement, SpreadsRoomsOverTheSimulationsThatHaveTheGameAndSpace) {
    Runners game;
    GameDefinition other = game.definition();
    other.name = "walkers";
    Match match{game.definition(), {.max_rooms = 5}};
    match.add_simulation();
    match.add_simulation(other);
    match.run_for(1s);
    for (int i = 0; i < 10; ++i) match.join({.room = "room-" + std::to_string(i)});
    match.run_for(1s);
    auto& late = match.join({.room = "one-more"});
    match.run_for(1s);

    EXPECT_EQ(match.simulation(0).stats().rooms, 5U);
    EXPECT_EQ(match.simulation(1).stats().rooms, 5U);
    EXPECT_EQ(match.gateway().rooms().size(), 10U);
    EXPECT_THAT(late.core().closure(), IsClosure(CloseCode::unavailable, "too many rooms"));
}

}  // namespace
}  // namespace tickwire::testing
