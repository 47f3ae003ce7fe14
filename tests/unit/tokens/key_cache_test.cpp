// Real keys and a real issuer are in tests/integration/sign_in.test.mjs.

#include "services/tokens/key_cache.hpp"

#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using jwt::KeyCache;

/// A match whose gateway knows no key until a fetch has ended. Fetches take no time.
class UnknownKeys : public ::testing::Test {
protected:
    void run_for(Duration duration) {
        for (const TimePoint end = match.now() + duration; match.now() < end; match.run_for(100ms)) {
            if (is_stuck || cache.next_fetch() > match.now()) continue;
            cache.handle_fetch(match.now(), is_down ? std::nullopt : std::optional{jwt::KeySet{}});
            ++fetches;
        }
    }

    KeyCache cache;
    int fetches = 0;
    bool is_down = false;
    bool is_stuck = false;
    Runners game;
    Match match{game.definition(), {.find_key = [this](std::string_view token, TimePoint since) {
                    return token == "known" ? KeyStatus::settled
                                            : cache.handle_unknown_key(since, match.now());
                }}};
};

TEST_F(UnknownKeys, CauseABoundedRateOfFetchesAndYetEachGetsOneAfterItsArrival) {
    std::vector<VirtualClient*> clients;
    for (int i = 0; i < 15; ++i) {
        clients.push_back(&match.join({.spectator = true, .token = "new"}));
        run_for(1s);
    }
    EXPECT_LE(fetches, KeyCache::burst + 15s / KeyCache::min_interval);
    run_for(KeyCache::min_interval + 1s);
    for (VirtualClient* client : clients) EXPECT_EQ(client->core().state(), ConnectionState::joined);
}

TEST_F(UnknownKeys, HoldUpNobodyElseAndAreAnsweredBeforeTheClientGivesUp) {
    is_stuck = true;
    VirtualClient& waiting = match.join({.token = "new"});
    VirtualClient& known = match.join({.token = "known"});
    run_for(1s);
    EXPECT_EQ(known.core().state(), ConnectionState::joined);
    EXPECT_EQ(waiting.core().state(), ConnectionState::connecting);
    run_for(KeyCache::max_wait);
    EXPECT_THAT(waiting.core().closure(), IsClosure(CloseCode::unavailable, "cannot fetch the keys"));
}

TEST_F(UnknownKeys, LetAPlayerResumeOnceTheIssuerIsBack) {
    VirtualClient& player = match.join({.token = "new"});
    run_for(1s);
    is_down = true;
    player.cut(100ms);
    run_for(2s);
    EXPECT_EQ(player.core().state(), ConnectionState::reconnecting);
    is_down = false;
    run_for(KeyCache::min_interval + 2s);
    EXPECT_EQ(player.core().stats().resumes, 1U);
}

TEST_F(UnknownKeys, TakeNoSeatForAClientThatLeftOrSpokeOutOfTurn) {
    is_stuck = true;
    VirtualSocket& gone = match.connect();
    VirtualSocket& hasty = match.connect();
    for (VirtualSocket* socket : {&gone, &hasty, &hasty}) socket->write(join_message([](v1::Join&) {}));
    run_for(1s);
    gone.hang_up();
    run_for(1s);
    is_stuck = false;
    run_for(1s);
    EXPECT_THAT(hasty.closure.value(), IsClosure(CloseCode::out_of_turn, "only once"));
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

TEST(KeyCache, RefreshesUnaskedAndKeepsItsKeysThroughAFailure) {
    KeyCache cache;
    const TimePoint start{1h};
    EXPECT_LE(cache.next_fetch(), start);
    cache.handle_fetch(start, jwt::KeySet{});
    const auto keys = cache.keys();
    const TimePoint refresh = cache.next_fetch();
    EXPECT_EQ(refresh, start + 10min);

    cache.handle_fetch(refresh, std::nullopt);
    EXPECT_EQ(cache.keys(), keys);
    EXPECT_EQ(cache.next_fetch(), refresh + 30s);
}

}  // namespace
}  // namespace tickwire::testing
