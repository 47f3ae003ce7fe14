#include "proto/mapping/mapping.hpp"
#include "services/gateway/matchmaking/queue_link.hpp"
#include "tests/unit/matchmaking/fixture.hpp"

#include <tickwire/v1/checkpoint.pb.h>

#include <fstream>

namespace tickwire::testing {
namespace {

class RankedFailover : public Ranked {
protected:
    void SetUp() override {
        start();
        match->add_simulation();
        match->run_for(300ms);
    }

    [[nodiscard]] v1::StoredMatches stored() {
        const auto found = match->store().entries.find(ledger);
        return *parse<v1::StoredMatches>(found == match->store().entries.end() ? "" : found->second.value);
    }

    void put_into_store(std::string value) {
        LocalStore store{match->store(), [this](const auto& action) { action(match->now()); }};
        store.put(ledger, 0, [&] { return value; }, [](const Store::Result&, TimePoint) {});
    }

    void run_until_stored() {
        while (stored().matches().empty()) match->run_for(1ms);
    }

    const Store::Key ledger{Store::Bucket::rooms, "runners.queue=ranked"};
};

TEST_F(RankedFailover, KeepsAPlayersPlaceWhenTheGatewayOrTheMatcherDies) {
    const Seeker& ada = match->seek("ada");
    match->run_for(10s);
    match->crash_simulation(0);
    match->run_for(5s);
    EXPECT_NEAR(ada.progress.back().waited_ms(), 14'500, 700);

    match->crash_gateway(ada.gateway);
    match->run_for(5s);
    EXPECT_NEAR(ada.progress.back().waited_ms(), 19'500, 700);
    EXPECT_EQ(ada.progress.back().waiting(), 1U);
}

TEST_F(RankedFailover, GivesAPlayerWhoMissedTheNewsTheSameMatch) {
    const Seeker& ada = match->seek("ada");
    const Seeker& bob = match->seek("bob");
    match->run_for(20ms);
    bob.socket->is_severed = true;
    match->run_for(1s);
    ASSERT_THAT(ada.room, Not(IsEmpty()));

    const Seeker& cy = match->seek("cy");
    match->crash_simulation(0);
    match->crash_gateway(bob.gateway);
    match->run_for(6s);

    EXPECT_EQ(bob.room, ada.room);
    EXPECT_TRUE(cy.is_waiting());
    EXPECT_EQ(join(bob.seat()), "joined");
}

TEST_F(RankedFailover, FindsAMatchThatTheDeadMatcherStoredAndToldNobody) {
    match->bus().loses = [](std::string_view subject, const std::string& payload) {
        return subject.starts_with("tickwire.from-matchers") && payload.find("match-") != std::string::npos;
    };
    const Seeker& ada = match->seek("ada");
    const Seeker& bob = match->seek("bob");
    run_until_stored();
    match->crash_simulation(0);
    match->bus().loses = nullptr;
    match->run_for(5s);

    ASSERT_EQ(stored().matches_size(), 1);
    EXPECT_EQ(ada.room, stored().matches(0).room());
    EXPECT_EQ(bob.room, ada.room);
}

TEST_F(RankedFailover, KeepsTheSeatsAndTeamsOfAGameThatSavesNothing) {
    const Seeker& ada = match->seek("ada");
    const Seeker& bob = match->seek("bob");
    while (ada.room.empty() || bob.room.empty()) match->run_for(1ms);
    const auto replace_simulations = [&](std::size_t first) {
        for (const std::size_t index : {first, first + 1}) {
            match->crash_simulation(index);
            match->add_simulation();
        }
        match->run_for(4s);
    };

    replace_simulations(0);
    ASSERT_EQ(join(ada.seat()), "joined");
    teams.clear();
    replace_simulations(2);

    EXPECT_THAT(match->notices(), Contains(HasSubstr("taken over: restarted")).Times(2));
    EXPECT_THAT(join({.room = ada.room, .token = "eve"}), HasSubstr("locked"));
    EXPECT_EQ(join(bob.seat()), "joined");
    EXPECT_THAT(teams["ada"], ElementsAre("red"));
    EXPECT_THAT(teams["bob"], ElementsAre("blue"));
}

TEST_F(RankedFailover, SeatsAPlayerWhoseFirstJoinIsCut) {
    const Seeker& ada = match->seek("ada");
    match->seek("bob");
    match->run_for(1s);
    VirtualClient& client = match->join(ada.seat(), {.latency = 50ms});
    while (!teams.contains("ada")) match->run_for(1ms);
    client.cut(500ms);
    match->run_for(300ms);
    EXPECT_EQ(client.core().state(), ConnectionState::connecting);
    match->run_for(4s);

    ASSERT_EQ(client.core().state(), ConnectionState::joined);
    EXPECT_EQ(client.core().room()->player, 1U);
}

TEST_F(RankedFailover, TellsNobodyOfARoomWhoseSeatsAreNotStored) {
    match->store_limits().write_time = 1500ms;
    const Seeker& ada = match->seek("ada");
    match->seek("bob");
    while (ada.is_waiting()) match->run_for(10ms);

    const Store::Key lease{Store::Bucket::rooms, "runners." + ada.room};
    EXPECT_EQ(parse<v1::Lease>(match->store().entries.at(lease).value)->creation().reserve_size(), 2);
}

TEST_F(RankedFailover, AnnouncesMoreTicketsThanItsChannelHolds) {
    VirtualBus::Port& port = match->bus().connect();
    QueueLink::Context context{port, 77};
    QueueLink link{context, "runners"};
    std::set<std::uint64_t> answered;
    const auto replies =
        port.subscribe(subjects::from_matchers(77), [&](std::string_view payload, TimePoint now) {
            for (const v1::QueueReply& reply : link.receive(parse<v1::QueuePacket>(payload)->parcel(), now))
                answered.insert(reply.connections().begin(), reply.connections().end());
        });
    constexpr std::size_t tickets = 300;
    v1::QueueRequest request;
    (*request.mutable_enter()->mutable_claims())["story"].resize(Channel::max_unacked_bytes / 256, 'x');
    request.set_queue("nowhere");
    for (std::size_t connection = 1; connection <= tickets; ++connection) {
        request.set_connection(connection);
        link.enter(request, match->now());
    }

    for (int step = 0; step < 50; ++step) {
        link.flush(1, match->now());
        match->run_for(100ms);
    }

    EXPECT_EQ(answered.size(), tickets);
    EXPECT_EQ(context.last_session, 2U) << "one with no matcher, and one with";
}

TEST_F(RankedFailover, MovesItsPlayersOnWhenTheMatcherDrains) {
    const Seeker& ada = match->seek("ada");
    match->run_for(1s);
    match->drain_simulation(0);
    match->seek("bob");
    match->run_for(1s);

    EXPECT_EQ(join(ada.seat()), "joined");
}

TEST_F(RankedFailover, GivesUpBeforeAMatchCouldBeForgotten) {
    const Seeker& ada = match->seek("ada");
    match->run_for(1s);
    match->bus().is_down = true;
    match->run_for(32s);

    EXPECT_THAT(ada.closure, Optional(IsClosure(CloseCode::unavailable, "")));
}

TEST_F(RankedFailover, ForgetsAMatchSoonOnceItsPlayersHaveIt) {
    match->seek("ada");
    match->seek("bob");
    match->run_for(12s);
    const Seeker& cy = match->seek("cy");
    match->seek("di");
    match->run_for(1s);

    ASSERT_EQ(stored().matches_size(), 1);
    EXPECT_EQ(stored().matches(0).room(), cy.room);
}

TEST_F(RankedFailover, RefusesAtOnceWhenTheStoreIsFull) {
    match->store_limits().is_full = true;
    match->seek("ada");

    EXPECT_THAT(refusal_of("bob"), IsClosure(CloseCode::refused, "cannot store the match"));
    EXPECT_THAT(match->notices(), Contains(HasSubstr("the store is full")));
}

TEST_F(RankedFailover, ReadsTheMatchesOfVersion1) {
    std::ifstream file{STORED_FOLDER "/matches-v1.bin", std::ios::binary};
    put_into_store({std::istreambuf_iterator{file}, {}});
    v1::FindMatch wish;
    wish.set_key("the-key-of-bob-2026");
    const Seeker& bob = match->seek("bob", wish);
    match->run_for(1s);

    EXPECT_EQ(bob.room, "match-0123456789abcdef");
    EXPECT_EQ(join(bob.seat()), "joined");
    EXPECT_THAT(teams["bob"], ElementsAre("blue"));
}

TEST_F(RankedFailover, LeavesTheMatchesOfANewerVersionUntouched) {
    v1::StoredMatches newer;
    newer.set_version(2);
    put_into_store(newer.SerializeAsString());
    const Seeker& ada = match->seek("ada");
    match->seek("bob");
    match->run_for(45s);

    EXPECT_THAT(ada.closure, Optional(IsClosure(CloseCode::unavailable, "the queue does not answer")));
    EXPECT_EQ(stored().version(), 2U);
    EXPECT_THAT(match->notices(), Contains(HasSubstr("a newer version")));
}

TEST_F(RankedFailover, WritesOverDamagedMatches) {
    put_into_store("\xff\xff\xff");
    const Seeker& ada = match->seek("ada");
    match->seek("bob");
    match->run_for(1s);

    EXPECT_EQ(join(ada.seat()), "joined");
}

}  // namespace
}  // namespace tickwire::testing
