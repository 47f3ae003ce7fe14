#include "tests/unit/match/fixture.hpp"
#include "tests/unit/match/heard.hpp"

namespace tickwire::testing {
namespace {

using BadLinks = MatchTest;

TEST_F(BadLinks, OneThatIsNotReadCostsTheOtherPlayersNothing) {
    std::vector<VirtualClient*> others(9);
    std::ranges::generate(others, [this] { return &joined(); });
    auto& deaf = raw_player();
    spawn_jogger();
    std::map<VirtualClient*, std::size_t> before;
    for (VirtualClient* other : others) before[other] = other->core().stats().snapshots;

    match.run_for(60s);

    // What it never acknowledges would wait in the kernels: at most the longest round trip and the allowance.
    EXPECT_LE(deaf.received.size(), 2U + 50);
    EXPECT_THAT(deaf.closure.value(), IsClosure(CloseCode::too_slow, "stopped reading"));
    for (VirtualClient* other : others) EXPECT_NEAR(other->core().stats().snapshots - before[other], 1200, 1);
}

TEST_F(BadLinks, OneThatStallsHidesNeitherADespawnNorAnEvent) {
    const auto doomed = joined().core().avatar();
    spawn_jogger();
    auto& client = joined({}, {.latency = 20ms});
    Heard heard{client};
    ASSERT_NE(client.scene().find(doomed), nullptr);

    client.socket().downlink.stall(3s);
    match.run_for(1500ms);
    game.world->kick(1, "to be despawned");
    for (int i = 1; i <= 5; ++i) {
        game.world->broadcast(note_of(i));
        match.run_for(200ms);
    }
    match.run_for(3s);

    EXPECT_GT(client.core().stats().snapshots_skipped, 40U);
    EXPECT_EQ(client.scene().find(doomed), nullptr);
    EXPECT_EQ(client.scene().entities.size(), game.world->entities().size());
    EXPECT_EQ(heard.notes, one_to(5));
}

TEST_F(BadLinks, OneThatGoesSilentIsGivenUpByBothEndsWithOneLeave) {
    auto& client = joined({.reconnect_for = 0s});
    // At rest no ack is missed, and it takes the WebSocket's pings to notice.
    spawn_jogger();
    client.socket().is_severed = true;

    match.run_for(ClientCore::silence_limit + 1s);
    EXPECT_EQ(client.core().state(), ConnectionState::closed);
    match.run_for(Gateway::Options{}.stall_timeout - ClientCore::silence_limit);
    EXPECT_EQ(match.gateway().stats().connections, 0U);

    match.run_for(game.definition().grace - 1s);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
    match.run_for(2s);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
}

TEST_F(BadLinks, OneThatWouldBeCutWhenIdleNeverIsThoughNothingHappens) {
    auto& silent = match.connect();
    silent.write(join_message([](v1::Join& join) { join.set_plain_states(true); }));
    auto& chatty = joined();

    for (int second = 0; second < 180; ++second) {
        silent.received.clear();
        chatty.socket().received.clear();
        match.run_for(1s);
        ASSERT_FALSE(silent.received.empty() || chatty.socket().received.empty()) << second;
    }

    EXPECT_FALSE(silent.closure);
    EXPECT_EQ(chatty.attempts(), 1U);
}

}  // namespace
}  // namespace tickwire::testing
