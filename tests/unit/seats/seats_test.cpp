#include "clients/core/connection/backoff.hpp"
#include "tests/unit/match/fixture.hpp"

#include <map>

namespace tickwire::testing {
namespace {

class Seats : public MatchTest {
protected:
    /// As a game that asks a database would.
    static void admit_slowly(Runners& runners) {
        runners.on_admit = [&runners](const JoinRequest& request) {
            const auto look_up = [name = request.options.value_or("name", "")] { return name != "mallory"; };
            runners.world->run_in_background(look_up, [request](bool is_welcome) {
                is_welcome ? request.accept() : request.refuse("banned");
            });
        };
    }

    /// Enters the default room with a resume token.
    VirtualSocket& resume_with(const std::string& token, std::uint32_t attempt = 0) {
        VirtualSocket& socket = match.connect();
        socket.write(join_message([&](v1::Join& join) {
            join.mutable_resume()->set_token(token);
            join.mutable_resume()->set_attempt(attempt);
        }));
        match.run_for(100ms);
        return socket;
    }

    static std::string token_of(const VirtualSocket& socket) {
        return read_message(socket.received.at(0)).welcome().resume_token();
    }

    void expect_nothing_left() {
        match.run_for(1s);
        EXPECT_EQ(match.simulation().stats().rooms, 0U);
        EXPECT_EQ(match.gateway().stats().connections, 0U);
        EXPECT_EQ(match.bus().subscription_count(), subscriptions);
    }

    std::size_t subscriptions = match.bus().subscription_count();
};

TEST_F(Seats, AreGivenOrRefusedAfterSlowWorkWhileTheRoomTicksOn) {
    admit_slowly(game);
    std::string greeted;
    game.on_join = [&](Player& player) { greeted = player.options.at("name"); };
    auto& welcome = match.join({.join_options = {{"name", "alice"}}});
    auto& banned = match.join({.spectator = true, .join_options = {{"name", "mallory"}}});
    match.run_for(150ms);
    EXPECT_EQ(welcome.core().state(), ConnectionState::connecting);
    EXPECT_EQ(game.world->frame(), 9);

    match.run_for(5s);
    EXPECT_EQ(greeted, "alice");
    EXPECT_THAT(banned.core().closure(), IsClosure(CloseCode::refused, "banned"));
    EXPECT_EQ(banned.attempts(), 1U);
}

TEST_F(Seats, AreCountedOnceDuringASlowJoin) {
    for (const auto& [capacity, joiners] : {std::pair{4, 20}, {2, 2}}) {
        Runners runners;
        admit_slowly(runners);
        Match crowded{runners.definition(capacity)};
        for (int i = 0; i < joiners; ++i) crowded.join({.room = "hall"});
        crowded.run_for(1s);
        EXPECT_EQ(crowded.simulation().stats().players, capacity);
        EXPECT_EQ(crowded.gateway().stats().closures[CloseCode::room_full], joiners - capacity);
    }
}

TEST_F(Seats, LeaveNoGhostWhenTheClientGoesDuringASlowJoin) {
    admit_slowly(game);
    auto& resident = match.join();
    for (int i = 0; i < 100; ++i) {
        auto& socket = match.connect();
        socket.write(join_message());
        match.run_for(100ms);
        socket.reset();
    }
    resident.core().leave();
    expect_nothing_left();
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
}

TEST_F(Seats, AreInOneRoomWhenManyJoinThroughTwoGateways) {
    match.add_gateway();
    std::vector<VirtualSocket*> sockets(20);
    for (auto& socket : sockets) (socket = &match.connect())->write(join_message());
    match.run_for(200ms);
    EXPECT_EQ(match.simulation().stats().rooms, 1U);
    std::set<EntityId> avatars;
    for (const auto& socket : sockets)
        avatars.insert(read_message(socket->received.back()).snapshot().personal().avatar());
    EXPECT_EQ(avatars.size(), 20U);
}

TEST(JoinOrCreate, FillsRoomsInTurnAndListsThem) {
    Runners game;
    Match match{game.definition(4)};
    std::vector<VirtualClient*> clients(10);
    for (auto& client : clients) client = &match.join();
    match.join({.room = "private"});
    match.run_for(2s);
    std::map<std::string, std::size_t> players;
    for (const RoomListing& room : match.gateway().rooms()) players[room.name] = room.players;
    EXPECT_EQ(players,
              (decltype(players){{"private", 1}, {"runners", 4}, {"runners-2", 4}, {"runners-3", 2}}));

    for (int i = 0; i < 4; ++i) clients[i]->core().leave();
    match.run_for(2s);
    auto& next = match.join();
    match.run_for(100ms);
    EXPECT_EQ(next.core().room()->name, "runners-3");
}

TEST(JoinOrCreate, GivesUpOnAGameThatTakesNoPlayers) {
    Runners game;
    Match match{game.definition(0)};
    auto& client = match.join();
    match.run_for(100ms);
    EXPECT_THAT(client.core().closure(), IsClosure(CloseCode::refused, "takes no players"));
}

TEST_F(Seats, CanBeResumedAfterAStaleTokenAndExpireOtherwise) {
    auto& first = raw_player();
    first.reset();
    match.run_for(1s);
    EXPECT_THAT(resume_with("stale").closure.value(), IsClosure(CloseCode::seat_expired, "no longer held"));
    auto& second = resume_with(token_of(first));
    EXPECT_EQ(read_message(second.received.back()).snapshot().personal().avatar(), 1U);

    second.reset();
    match.run_for(19s);
    resume_with("stale");
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
    match.run_for(1s);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
    expect_nothing_left();
}

TEST_F(Seats, CanBeResumedBeforeTheOldSocketIsSeenToClose) {
    auto& old = raw_player();
    auto& next = resume_with(token_of(old));
    EXPECT_THAT(old.closure.value(), IsClosure(CloseCode::replaced, "another connection"));
    match.run_for(200ms);
    old.hang_up();
    match.run_for(200ms);
    EXPECT_FALSE(next.closure);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
}

TEST_F(Seats, StayWithAClientsLatestConnectionWhenAnAbandonedOneArrivesLate) {
    const std::string token = token_of(raw_player());
    VirtualSocket& latest = resume_with(token, 2);
    VirtualSocket& abandoned = resume_with(token, 1);
    EXPECT_EQ(abandoned.closure.value().code, CloseCode::replaced);
    EXPECT_FALSE(latest.closure);
}

TEST_F(Seats, ShowWhatChangedDuringTheGapAfterAResume) {
    auto& client = joined();
    const EntityId a = game.world->spawn(runner).id();
    Entity& b = game.world->spawn(runner);
    b.set(health, 100);
    match.run_for(1s);
    std::vector<EntityId> added;
    std::vector<EntityId> removed;
    client.on_draw = [&](const Scene& scene) {
        added.insert(added.end(), scene.spawned.begin(), scene.spawned.end());
        for (const Entity& entity : scene.despawned) removed.push_back(entity.id());
    };
    client.cut(5s);
    EXPECT_EQ(client.core().state(), ConnectionState::reconnecting);
    game.world->despawn(a);
    b.set(health, 0);
    const EntityId c = game.world->spawn(runner).id();
    match.run_for(18s);

    EXPECT_EQ(client.scene().find(b.id())->get(health), 0);
    EXPECT_THAT(removed, ElementsAre(a));
    EXPECT_THAT(added, ElementsAre(c));
}

TEST_F(Seats, AreResumedAfterASilentLossAndGivenUpAfterALongOutage) {
    auto& client = joined();
    client.socket().is_severed = true;
    match.run_for(ClientCore::silence_limit + 1s);
    EXPECT_EQ(client.core().stats().resumes, 1U);

    client.cut(1h);
    match.run_for(30s);
    EXPECT_EQ(client.core().state(), ConnectionState::closed);
    expect_nothing_left();
}

TEST(Backoff, SpreadsClientsThatWereDroppedTogether) {
    std::map<std::int64_t, int> first_retries;
    std::set<Duration> tenth_waits;
    for (int client = 0; client < 1000; ++client) {
        Backoff backoff{"token " + std::to_string(client), TimePoint{}};
        EXPECT_LE(++first_retries[backoff.next_wait() / 100ms], 150);
        for (int attempt = 2; attempt < 10; ++attempt) std::ignore = backoff.next_wait();
        tenth_waits.insert(backoff.next_wait());
    }
    EXPECT_GT(*tenth_waits.rbegin() - *tenth_waits.begin(), 5s);
    EXPECT_LE(*tenth_waits.rbegin(), 10s);
}

TEST_F(Seats, AreTakenAwayByAKickForGood) {
    joined();
    auto& client = joined();
    game.world->kick(2, "no running");
    match.run_for(5s);
    EXPECT_THAT(client.core().closure(), IsClosure(CloseCode::kicked, "no running"));
    EXPECT_EQ(client.attempts(), 1U);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2", "leave 2"));
}

TEST_F(Seats, InALockedRoomAreOnlyResumed) {
    auto& resident = joined();
    game.world->set_locked(true);
    resident.cut(100ms);
    match.run_for(4s);
    EXPECT_EQ(resident.core().state(), ConnectionState::joined);
    EXPECT_THAT(joined({.room = "runners"}).core().closure(), IsClosure(CloseCode::room_locked, "is locked"));
    EXPECT_EQ(joined().core().room()->name, "runners-2");
}

TEST_F(Seats, EndWithALastSnapshotWhenTheGameClosesItsRoom) {
    auto& client = joined();
    std::size_t events = 0;
    client.on_draw = [&](const Scene& scene) { events += scene.events.size(); };
    game.world->room().set(score, 9);
    game.world->broadcast(note_of(1));
    game.world->close("full time");
    expect_nothing_left();
    EXPECT_THAT(client.core().closure(), IsClosure(CloseCode::room_closed, "full time"));
    EXPECT_EQ(client.scene().room.get(score), 9);
    EXPECT_EQ(events, 1U);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
}

TEST_F(Seats, EndWhenBackgroundWorkThrows) {
    joined();
    game.world->run_in_background([] { throw std::runtime_error("no database"); }, [] { FAIL(); });
    expect_nothing_left();
    EXPECT_THAT(match.notices().back(), HasSubstr("failed: no database"));
}

TEST(LingeringRoom, ShowsTheNextJoinerWhatChangedWhileItWasEmpty) {
    Runners game;
    GameDefinition definition = game.definition();
    definition.linger = 5s;
    Match match{definition};
    auto& first = match.join();
    match.run_for(100ms);
    first.core().leave();
    match.run_for(1s);
    for (int i = 0; i < 3; ++i) game.world->spawn(runner);
    match.run_for(1s);
    auto& second = match.join({.spectator = true});
    match.run_for(200ms);
    EXPECT_EQ(second.scene().entities.size(), 3U);

    second.core().leave();
    match.run_for(5100ms);
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

}  // namespace
}  // namespace tickwire::testing
