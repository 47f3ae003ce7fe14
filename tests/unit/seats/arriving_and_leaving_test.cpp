#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/fixture.hpp"
#include "tests/unit/match/heard.hpp"

namespace tickwire::testing {
namespace {

using ::testing::Optional;

class FirstScene : public MatchTest {
protected:
    /// Drawn at the moment when the client stops connecting.
    const Scene& first_scene_of(VirtualClient& client) {
        client.is_hidden = true;
        client.flush();
        for (int i = 0; i < 2000 && client.core().state() == ConnectionState::connecting; ++i)
            match.run_for(1ms);
        EXPECT_EQ(client.core().state(), ConnectionState::joined);
        return client.core().sample(match.now());
    }
};

TEST_F(FirstScene, IsWholeForPlayersAndSpectatorsOfANewOrQuietRoom) {
    game.on_join = [this](Player&) { game.world->room().set(score, 7); };
    std::size_t players = 0;
    for (const bool is_spectator : {false, true, false}) {
        VirtualClient& client = match.join({.spectator = is_spectator}, {.latency = 20ms});
        const Scene& scene = first_scene_of(client);
        players += is_spectator ? 0 : 1;
        EXPECT_EQ(scene.room.get(score), 7);
        EXPECT_EQ(scene.entities.size(), players);
        EXPECT_EQ(scene.find(client.core().avatar()) == nullptr, is_spectator);
        match.run_for(2s);
    }
}

TEST_F(FirstScene, HasTheAvatarThoughAHostAnswersLate) {
    const VirtualHost host{match, match.add_hosting(), {}, {.latency = 80ms}};
    match.run_for(1s);
    for (int i = 0; i < 3; ++i) {
        VirtualClient& client = match.join({.game = "hosted"});
        const Scene& scene = first_scene_of(client);
        EXPECT_NE(scene.find(client.core().avatar()), nullptr);
    }
}

class Leaving : public MatchTest {
protected:
    static void send_and_leave(VirtualClient& client, int count) {
        for (const int value : one_to(count)) ASSERT_FALSE(client.core().send(note_of(value)));
        client.core().leave();
        client.flush();
    }
};

TEST_F(Leaving, HasEveryEventHandledAtTheGamesPaceAndSaysSo) {
    VirtualClient& client = joined({}, {.latency = 50ms});
    std::size_t before = 0;
    game.on_tick = [&](World&) {
        EXPECT_LE(game.notes.size() - std::exchange(before, game.notes.size()),
                  game.definition().events_per_tick);
    };
    send_and_leave(client, 256);
    EXPECT_EQ(client.core().state(), ConnectionState::closed);
    EXPECT_EQ(client.core().were_events_handled(), std::nullopt);
    match.run_for(3s);

    EXPECT_EQ(game.notes, one_to(256));
    EXPECT_EQ(before, 256U);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
    EXPECT_THAT(client.core().were_events_handled(), Optional(true));
    EXPECT_EQ(client.core().deadline(), std::nullopt);
}

TEST_F(Leaving, FreesTheSeatAtOnceForANewcomerWhoNeedsIt) {
    Match small{game.definition(1)};
    VirtualClient& client = small.join({.room = "one"});
    small.run_for(200ms);
    send_and_leave(client, 100);
    VirtualClient& next = small.join({.room = "one"});
    small.run_for(200ms);

    EXPECT_EQ(next.core().state(), ConnectionState::joined);
    EXPECT_EQ(game.notes, one_to(100));
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1", "join 2"));
    EXPECT_THAT(client.core().were_events_handled(), Optional(true));
}

TEST_F(Leaving, LosesNoEventIfTheClientCannotWait) {
    VirtualClient& client = joined();
    send_and_leave(client, 100);
    client.socket().hang_up(CloseCode::going_away);
    match.run_for(100ms);

    EXPECT_EQ(game.notes, one_to(100));
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
}

TEST_F(Leaving, GoesOnAcrossAHandover) {
    game.saves = true;
    VirtualClient& client = joined();
    match.add_simulation();
    match.run_for(1s);
    send_and_leave(client, 100);
    match.run_for(200ms);
    match.drain_simulation(0);
    match.run_for(2s);

    EXPECT_EQ(game.notes, one_to(100));
    EXPECT_THAT(client.core().were_events_handled(), Optional(true));
}

TEST_F(Leaving, TellsOfEventsThatMayNotHaveArrived) {
    VirtualClient& silent = joined();
    VirtualClient& offline = joined();
    VirtualClient& idle = joined();
    silent.socket().is_severed = true;
    offline.cut(1s);
    match.run_for(10ms);
    send_and_leave(silent, 1);
    send_and_leave(offline, 1);
    send_and_leave(idle, 0);

    EXPECT_THAT(idle.core().were_events_handled(), Optional(true));
    EXPECT_THAT(offline.core().were_events_handled(), Optional(false));
    match.run_for(ClientCore::leave_timeout + 100ms);
    EXPECT_THAT(silent.core().were_events_handled(), Optional(false));
    EXPECT_EQ(silent.attempts(), 1U);
}

TEST_F(Leaving, WhileStillConnectingHoldsNoSeatAtAnyStage) {
    for (Duration wait{}; wait < 150ms; wait += 10ms) {
        Match small{game.definition(1)};
        VirtualClient& abandoned = small.join({.room = "one"}, {.latency = 30ms});
        small.run_for(wait);
        abandoned.core().leave();
        abandoned.flush();
        VirtualClient& next = small.join({.room = "one"}, {.latency = 30ms});
        small.run_for(300ms);
        EXPECT_EQ(next.core().state(), ConnectionState::joined) << wait.count();
    }
}

}  // namespace
}  // namespace tickwire::testing
