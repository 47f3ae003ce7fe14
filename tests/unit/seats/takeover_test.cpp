#include "tests/unit/match/fixture.hpp"

#include <numeric>

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;

/// A room of two seats. A token is the player's "sub", and no token is as good as a server with no secret.
class Takeover : public ::testing::Test {
protected:
    explicit Takeover(bool one_seat_per_sub = false)
        : match(definition(one_seat_per_sub), {.verify_token = [](std::string_view sub) -> TokenResult {
                    return VerifiedToken{sub.empty() ? Claims{} : Claims{{"sub", std::string{sub}}}};
                }}) {}

    GameDefinition definition(bool one_seat_per_sub) {
        game.saves = true;
        GameDefinition duel = game.definition(2);
        duel.one_seat_per_sub = one_seat_per_sub;
        return duel;
    }

    VirtualClient& joined(ClientOptions options = {}) {
        VirtualClient& client = match.join(std::move(options), {.latency = 10ms});
        match.run_for(300ms);
        return client;
    }

    VirtualClient& joined_as(const std::string& sub) { return joined({.room = "duel", .token = sub}); }

    VirtualClient& reloaded(VirtualClient& client) {
        client.core().suspend();
        match.run_for(50ms);
        return joined({.seat = client.core().seat()});
    }

    static void crash(VirtualClient& client) {
        client.is_hidden = true;
        client.cut(1h);
    }

    static void say(VirtualClient& client, int value) { ASSERT_FALSE(client.core().send(note_of(value))); }

    /// The client's next event and its inputs reach the game.
    void expect_to_play(VirtualClient& client) {
        ASSERT_EQ(client.core().state(), ConnectionState::joined) << client.core().closure().reason;
        const double start = game.x_of(client.core().avatar());
        game.notes.clear();
        say(client, 77);
        client.hold(move, {1, 0});
        match.run_for(1s);
        client.hold(move, {});
        match.run_for(500ms);
        EXPECT_THAT(game.notes, ElementsAre(77));
        EXPECT_NEAR(game.x_of(client.core().avatar()) - start, run_speed, 0.5);
        EXPECT_NEAR(client.avatar().get(position).x, game.x_of(client.core().avatar()), 0.01);
    }

    Runners game;
    Match match;
};

class OneSeatPerSub : public Takeover {
protected:
    OneSeatPerSub() : Takeover(true) {}
};

TEST_F(Takeover, GivesANewClientTheStoredSeatInALockedAndFullRoom) {
    joined_as("");
    VirtualClient* client = &joined_as("");
    const EntityId avatar = client->core().avatar();
    const std::string seat = client->core().seat();
    game.world->set_locked(true);
    for (int reloads = 0; reloads < 3; ++reloads) {
        expect_to_play(*client);
        client = &reloaded(*client);
        EXPECT_EQ(client->core().avatar(), avatar);
        EXPECT_EQ(client->core().seat(), seat);
    }
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
}

TEST_F(Takeover, KeepsTheOrderOfEventsThatStillWait) {
    auto& first = joined();
    for (int i = 0; i < 200; ++i) say(first, i);
    match.run_for(300ms);
    auto& second = reloaded(first);
    ASSERT_LT(game.notes.size(), 100U);
    for (int i = 200; i < 456; ++i) say(second, i);
    match.run_for(5s);
    std::vector<int> expected(456);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(game.notes, expected);
}

TEST_F(Takeover, LeavesNoGapWhenAHandoverDropsThePredecessorsEvents) {
    auto& first = joined();
    match.add_simulation();
    for (int i = 0; i < 200; ++i) say(first, i);
    match.run_for(300ms);
    auto& second = reloaded(first);
    match.drain_simulation(0);
    match.run_for(2s);
    EXPECT_EQ(second.core().stats().rollbacks, 0U);
    expect_to_play(second);
}

TEST_F(Takeover, ClosesTheEarlierClientWhetherItIsConnectedOrReturnsLater) {
    auto& first = joined();
    auto& second = joined({.seat = first.core().seat(), .rejoin = true});
    EXPECT_THAT(first.core().closure(), IsClosure(CloseCode::replaced, "another connection"));
    EXPECT_THAT(first.core().seat(), IsEmpty());

    second.cut(3s);
    auto& third = joined({.seat = second.core().seat()});
    match.add_simulation();
    match.drain_simulation(0);
    match.run_for(15s);
    EXPECT_EQ(second.core().closure().code, CloseCode::replaced);
    third.cut(100ms);
    match.run_for(4s);
    expect_to_play(third);
}

TEST_F(Takeover, IsNotUndoneByARestartOfTheRoom) {
    game.saves = false;
    auto& first = joined();
    first.cut(6s);
    auto& second = joined({.seat = first.core().seat()});
    match.add_simulation();
    match.crash_simulation(0);
    match.run_for(20s);
    EXPECT_EQ(first.core().closure().code, CloseCode::replaced);
    expect_to_play(second);
}

TEST_F(Takeover, OutranksATakeoverThatARollbackHasForgotten) {
    auto& first = joined();
    match.add_simulation();
    match.run_for(2s);
    const std::string seat = first.core().seat();
    auto& second = match.join({.seat = seat});
    while (second.core().room() == nullptr) match.run_for(1ms);
    match.crash_simulation(0);
    second.cut(8s);
    auto& third = joined({.seat = seat});
    match.run_for(25s);
    EXPECT_EQ(second.core().closure().code, CloseCode::replaced);
    expect_to_play(third);
}

TEST_F(Takeover, LetsAPageThatComesBackTakeItsSeatFromALaterPage) {
    auto& first = joined();
    expect_to_play(first);
    crash(first);
    auto& second = joined({.seat = first.core().seat()});
    expect_to_play(second);
    second.core().suspend();

    first.core().take_over(second.core().seat());
    first.is_hidden = false;
    first.cut(0s);
    match.run_for(3s);
    expect_to_play(first);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
    EXPECT_EQ(first.core().stats().restarts + first.core().stats().rollbacks, 0U);
}

TEST_F(Takeover, FallsBackToAUsualJoinForASeatThatIsGoneOrNoSeatAtAll) {
    auto& resident = joined_as("blue");
    auto& leaver = joined_as("red");
    const std::string given_up = leaver.core().seat();
    leaver.core().leave();
    EXPECT_THAT(leaver.core().seat(), IsEmpty());
    match.run_for(100ms);
    EXPECT_EQ(game.calls.back(), "leave 2");

    for (const std::string& seat : {given_up, resident.core().seat(), std::string{"duel"}, std::string{"."},
                                    std::string{"du\xff.\xff\x80z"}, "duel." + std::string(200'000, 'a')}) {
        auto& client = joined({.token = "red", .seat = seat});
        ASSERT_EQ(client.core().state(), ConnectionState::joined) << seat.substr(0, 50);
        EXPECT_EQ(client.core().room()->name, "runners");
        client.core().leave();
    }
    EXPECT_EQ(resident.core().state(), ConnectionState::joined);
}

TEST_F(Takeover, IsNotTriedForAnotherRoomOrASpectator) {
    auto& resident = joined_as("");
    EXPECT_EQ(joined({.room = "other", .seat = resident.core().seat()}).core().room()->name, "other");
    auto& spectator = joined({.room = "duel", .spectator = true, .seat = resident.core().seat()});
    EXPECT_EQ(spectator.core().room()->player, 0U);
    EXPECT_THAT(spectator.core().seat(), IsEmpty());
    EXPECT_EQ(resident.core().state(), ConnectionState::joined);
}

TEST_F(Takeover, LetsASubIntoAFullRoomOnlyIfItsOwnSeatIsDisconnected) {
    joined_as("blue");
    auto& red = joined_as("red");
    expect_to_play(red);
    EXPECT_EQ(joined_as("red").core().closure().code, CloseCode::room_full);
    crash(red);
    EXPECT_EQ(joined_as("green").core().closure().code, CloseCode::room_full);
    EXPECT_EQ(joined_as("").core().closure().code, CloseCode::room_full);

    auto& again = joined_as("red");
    EXPECT_EQ(again.core().avatar(), red.core().avatar());
    expect_to_play(again);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
}

TEST_F(Takeover, GivesASubASecondSeatUnlessTheRoomIsLocked) {
    crash(joined_as("red"));
    auto& second = joined_as("red");
    EXPECT_EQ(second.core().room()->player, 2U);
    second.core().leave();
    game.world->set_locked(true);
    EXPECT_EQ(joined_as("red").core().room()->player, 1U);
}

TEST_F(OneSeatPerSub, GivesTheSeatToTheNewestConnection) {
    auto& first = joined_as("red");
    expect_to_play(first);
    auto& second = joined_as("red");
    EXPECT_EQ(first.core().closure().code, CloseCode::replaced);
    expect_to_play(second);

    joined({.room = "duel", .spectator = true, .token = "red"});
    EXPECT_EQ(second.core().state(), ConnectionState::joined);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
}

TEST_F(OneSeatPerSub, HoldsForTwoJoinsThatWaitForTheGame) {
    game.on_admit = [this](const JoinRequest& request) {
        game.world->run_in_background([] {}, [request] { request.accept(); });
    };
    auto& first = match.join({.token = "red"});
    match.run_for(50ms);
    auto& second = joined({.token = "red"});
    EXPECT_EQ(first.core().closure().code, CloseCode::replaced);
    EXPECT_EQ(second.core().state(), ConnectionState::joined);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
}

TEST_F(OneSeatPerSub, LeavesPlayersWithoutASubAlone) {
    joined();
    joined();
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
}

TEST_F(OneSeatPerSub, TellsAClientOfTheFirstReleaseWhyItCannotTakeASeatOver) {
    auto& first = joined({.token = "red"});
    auto& socket = match.connect();
    socket.write(join_message([](v1::Join& join) { join.set_token("red"); }));
    match.run_for(100ms);
    EXPECT_THAT(socket.closure.value(), IsClosure(CloseCode::unsupported_version, "one_seat_per_sub"));
    EXPECT_EQ(first.core().state(), ConnectionState::joined);
}

using GoingAway = Takeover;

TEST_F(GoingAway, HoldsTheSeatOnlyOfAClientThatReturns) {
    for (const bool returns : {true, false}) {
        auto& client = joined();
        // It counts from the next connection.
        client.core().set_returns(returns);
        client.cut(0s);
        match.run_for(2s);
        client.socket().hang_up(CloseCode::going_away);
        client.core().handle_close({CloseCode::going_away, ""}, match.now());
        match.run_for(2s);
        EXPECT_EQ(client.core().state(), returns ? ConnectionState::joined : ConnectionState::closed);
    }
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2", "leave 2"));
}

using Rejoining = Takeover;

TEST_F(Rejoining, GivesANewSeatInAnyRoomOnceTheOldSeatHasExpired) {
    joined();
    auto& client = joined({.reconnect_for = 1h, .rejoin = true});
    expect_to_play(client);
    client.cut(25s);
    match.run_for(21s);
    joined({.room = "runners"});
    match.run_for(15s);
    EXPECT_EQ(client.core().room()->name, "runners-2");
    EXPECT_EQ(client.core().stats().rejoins, 1U);
    EXPECT_EQ(client.core().stats().resumes, 0U);
    EXPECT_EQ(client.scene().entities.size(), 1U);
    expect_to_play(client);
}

TEST_F(Rejoining, NumbersAfreshInTheSameRoom) {
    joined();
    auto& client = joined({.reconnect_for = 1h, .rejoin = true});
    expect_to_play(client);
    client.cut(25s);
    match.run_for(36s);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2", "leave 2", "join 3"));
    expect_to_play(client);
}

TEST_F(Rejoining, OutlivesARestartOfTheWholeServer) {
    game.saves = false;
    auto& client = joined({.rejoin = true});
    auto& plain = joined();
    int restarts = 0;
    client.on_draw = [&](const Scene& scene) { restarts += scene.restarted ? 1 : 0; };
    match.crash_gateway(0);
    match.crash_simulation(0);
    match.run_for(3s);
    match.add_simulation();
    match.add_gateway();
    match.run_for(20s);
    EXPECT_EQ(plain.core().closure().code, CloseCode::seat_expired);
    EXPECT_EQ(restarts, 1);
    expect_to_play(client);
}

TEST_F(Rejoining, UndoesNoKickAndNoEndOfAMatch) {
    auto& kicked = joined({.rejoin = true});
    auto& other = joined({.rejoin = true});
    game.world->kick(1, "no running");
    match.run_for(1s);
    game.world->close("full time");
    match.run_for(5s);
    EXPECT_EQ(kicked.core().closure().code, CloseCode::kicked);
    EXPECT_EQ(other.core().closure().code, CloseCode::room_closed);
    EXPECT_EQ(kicked.attempts() + other.attempts(), 2U);
}

TEST_F(Rejoining, EndsWithTheRefusalOfTheNewJoin) {
    joined_as("");
    auto& client = joined({.room = "duel", .reconnect_for = 1h, .rejoin = true});
    game.world->set_locked(true);
    client.cut(25s);
    match.run_for(40s);
    EXPECT_EQ(client.core().state(), ConnectionState::closed);
    EXPECT_EQ(client.core().closure().code, CloseCode::room_locked);
}

}  // namespace
}  // namespace tickwire::testing
