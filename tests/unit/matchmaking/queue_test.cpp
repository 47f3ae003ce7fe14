#include "services/simulation/matchmaking/waiting_list.hpp"
#include "tests/unit/matchmaking/fixture.hpp"

namespace tickwire::testing {
namespace {

TEST_F(Ranked, PutsTwoPlayersIntoANewRoomWithSeatsAndTeams) {
    start({.room_options = {{"mode", "ranked"}}});
    const Seeker& ada = match->seek("ada:1500");
    const Seeker& bob = match->seek("bob:1550");
    match->run_for(1s);

    ASSERT_THAT(ada.room, Not(IsEmpty()));
    EXPECT_EQ(bob.room, ada.room);
    EXPECT_THAT(match->gateway().rooms(), IsEmpty());
    EXPECT_THAT(join({.room = ada.room, .token = "eve"}), HasSubstr("locked"));
    EXPECT_THAT(join({.room = ada.room, .token = "eve", .reservation = ada.wish.key()}),
                HasSubstr("another player's"));
    EXPECT_EQ(join(ada.seat()), "joined");
    EXPECT_EQ(join(bob.seat()), "joined");
    EXPECT_THAT(teams["ada"], ElementsAre("red"));
    EXPECT_THAT(teams["bob"], ElementsAre("blue"));
    EXPECT_EQ(game.world->options(), (TextMap{{"mode", "ranked"}}));
    EXPECT_THAT(match->notices(), Not(Contains(HasSubstr("queue"))));
}

TEST_F(Ranked, ReportsProgressUntilTheGapIsWideEnough) {
    start({.gap = 100, .gap_per_second = 50});
    const Seeker& ada = match->seek("ada:1000");
    match->seek("bob:1400");
    match->run_for(5900ms);

    EXPECT_THAT(ada.room, IsEmpty());
    ASSERT_EQ(ada.progress.size(), 6U);
    const v1::QueueProgress& last = ada.progress.back();
    EXPECT_NEAR(last.waited_ms(), 5000, 300);
    EXPECT_NEAR(last.gap(), 100 + 50 * last.waited_ms() / 1000.0, 0.1);
    EXPECT_EQ(last.waiting(), 2U);
    match->run_for(1500ms);
    EXPECT_THAT(ada.room, Not(IsEmpty()));
}

TEST_F(Ranked, TakesNoRatingFromTheClient) {
    start({.gap_per_second = 0});
    v1::FindMatch boast;
    (*boast.mutable_options())["rating"] = "2000";
    const Seeker& novice = match->seek("novice", boast);
    const Seeker& master = match->seek("master:2000");
    match->run_for(2s);
    const Seeker& peer = match->seek("peer:1000");
    match->run_for(1s);

    EXPECT_TRUE(master.is_waiting());
    EXPECT_THAT(peer.room, AllOf(Not(IsEmpty()), novice.room));
    for (const char* token : {"a:high", "a:", "a:12x", "a:nan", "a:1e10"})
        EXPECT_THAT(refusal_of(token), IsClosure(CloseCode::refused, "the claim 'rating' is not a number"));
}

TEST_F(Ranked, MatchesNobodyWithAPlayerWhoHasCancelled) {
    start();
    Seeker& ada = match->seek("ada");
    match->run_for(1s);
    ada.cancel();
    const Seeker& bob = match->seek("bob");
    match->run_for(3s);

    EXPECT_TRUE(bob.is_waiting());
    EXPECT_EQ(bob.progress.back().waiting(), 1U);
}

TEST_F(Ranked, KeepsAPartyWaitingUntilItIsWholeAndPutsItInOneTeam) {
    start({.team_size = 2});
    const Seeker& ada = match->seek("ada:900", in_party("friends", 2));
    match->seek("cy:1000");
    match->seek("di:1000");
    match->run_for(2s);
    EXPECT_TRUE(ada.is_waiting());
    EXPECT_EQ(ada.progress.back().missing(), 1U);

    match->seek("bob:1100", in_party("friends", 2));
    match->run_for(1s);
    for (const Seeker& seeker : match->seekers()) EXPECT_EQ(join(seeker.seat()), "joined");
    EXPECT_EQ(teams["ada"], teams["bob"]);
    EXPECT_EQ(teams["cy"], teams["di"]);
    EXPECT_NE(teams["ada"], teams["cy"]);
}

TEST_F(Ranked, HoldsAPartyBackAgainWhenOneOfItLeaves) {
    start({.team_size = 2});
    const Seeker& ada = match->seek("ada", in_party("friends", 2));
    Seeker& bob = match->seek("bob", in_party("friends", 2));
    match->run_for(500ms);
    EXPECT_THAT(refusal_of("eve", in_party("friends", 2)),
                IsClosure(CloseCode::room_full, "party is complete"));
    EXPECT_THAT(refusal_of("eve", in_party("friends", 1)),
                IsClosure(CloseCode::refused, "party's size is 2"));
    EXPECT_THAT(refusal_of("eve", in_party("crowd", 3)), IsClosure(CloseCode::refused, "at most 2"));
    EXPECT_EQ(ada.progress.back().missing(), 0U);

    bob.cancel();
    match->seek("cy");
    match->seek("di");
    match->run_for(2s);
    EXPECT_TRUE(ada.is_waiting());
    EXPECT_EQ(ada.progress.back().missing(), 1U);
}

TEST_F(Ranked, NeverMatchesAPlayerWithThemselves) {
    start();
    const Seeker& first_tab = match->seek("ada");
    match->run_for(500ms);
    const Seeker& second_tab = match->seek("ada");
    match->run_for(2s);

    EXPECT_THAT(first_tab.closure, Optional(IsClosure(CloseCode::replaced, "newer connection")));
    EXPECT_TRUE(second_tab.is_waiting());
}

TEST_F(Ranked, ReleasesANoShowsSeat) {
    start({.seat_wait = 5s});
    const Seeker& ada = match->seek("ada");
    const Seeker& bob = match->seek("bob");
    match->run_for(1s);
    ASSERT_EQ(join(ada.seat()), "joined");
    const auto taken = [&] {
        return match->gateway().directory().catalog().find({"runners", ada.room})->listing.players;
    };

    EXPECT_EQ(taken(), 2U);
    match->run_for(5s);
    EXPECT_EQ(taken(), 1U);
    EXPECT_THAT(join(bob.seat()), HasSubstr("expired"));
}

TEST_F(Ranked, ChangesNothingInTheRoomForAPlayerWhoAsksTooLate) {
    start({.seat_wait = 2s});
    const Seeker& ada = match->seek("ada");
    const Seeker& bob = match->seek("bob");
    match->run_for(1s);
    ASSERT_EQ(join(ada.seat()), "joined");
    game.world->set_locked(false);
    match->run_for(3s);

    const Seeker& again = match->seek("bob", bob.wish);
    match->run_for(1s);

    EXPECT_EQ(again.room, ada.room);
    EXPECT_THAT(join(again.seat()), HasSubstr("expired"));
    EXPECT_EQ(join({.room = ada.room, .token = "eve"}), "joined");
}

TEST_F(Ranked, SaysWhyTheGameRefusesTheRoom) {
    start({.room_options = {{"map", "moon"}}});
    match->seek("ada");

    EXPECT_THAT(refusal_of("bob"), IsClosure(CloseCode::refused, "room cannot be opened: no such map"));
}

TEST_F(Ranked, ClosesARoomToWhichNobodyComes) {
    start({.seat_wait = 5s});
    match->seek("ada");
    match->seek("bob");
    match->run_for(1s);
    EXPECT_EQ(match->simulation().stats().rooms, 1U);
    match->run_for(6s);
    EXPECT_EQ(match->simulation().stats().rooms, 0U);
}

TEST_F(Ranked, SaysWhatIsWrongWithARequest) {
    start();
    const auto refusal_of_text = [&](const std::string& text) {
        VirtualSocket& socket = match->connect_to_queue();
        socket.write(text);
        match->run_for(500ms);
        return socket.closure.value_or(Closure{});
    };
    const auto with = [&](const std::string& fields) {
        return refusal_of_text(R"({"game":"runners","key":"0123456789abcdef",)" + fields + "}");
    };
    constexpr CloseCode malformed = CloseCode::malformed_message;

    EXPECT_THAT(refusal_of_text("[]"), IsClosure(malformed, "FindMatch as JSON"));
    EXPECT_THAT(refusal_of_text(std::string(20'000, ' ')), IsClosure(CloseCode::message_too_large, "16 KiB"));
    EXPECT_THAT(refusal_of_text(R"({"game":"runners"})"), IsClosure(malformed, "needs a key"));
    EXPECT_THAT(refusal_of_text(R"({"game":"runners","key":"short"})"), IsClosure(malformed, "16 to 64"));
    EXPECT_THAT(refusal_of_text(R"({"game":"chess","key":"0123456789abcdef"})"),
                IsClosure(CloseCode::unknown_game, "no game 'chess'"));
    EXPECT_THAT(with(R"("queue":"casual")"),
                IsClosure(CloseCode::refused, "no queue 'casual'; it has: ranked"));
    EXPECT_THAT(with(R"("queue":"a.b")"), IsClosure(CloseCode::invalid_name, "bad queue name"));
    EXPECT_THAT(with(R"("party":{"size":1})"), IsClosure(CloseCode::invalid_name, "bad party code"));
    EXPECT_THAT(with(R"("party":{"code":"a"})"), IsClosure(malformed, "needs its size"));
    EXPECT_THAT(with(R"("options":{"a":")" + std::string(1024, 'x') + "\"}"),
                IsClosure(malformed, "a ticket's options may have at most 1024 bytes"));
    EXPECT_THAT(with(R"("token":")" + std::string(257, 'x') + "\""),
                IsClosure(malformed, "at most 256 bytes"));
}

TEST_F(Ranked, ClosesAConnectionThatAsksForNothing) {
    start();
    const VirtualSocket& socket = match->connect_to_queue();
    match->run_for(11s);

    EXPECT_THAT(socket.closure, Optional(IsClosure(CloseCode::timed_out, "no request")));
}

TEST_F(Ranked, PairsACrowdWithFewWritesToTheStore) {
    start();
    const Store::Revision before = match->store().last_revision;
    for (int player = 0; player < 200; ++player) match->seek(std::to_string(player));
    match->run_for(1500ms);

    std::map<std::string, int> sizes;
    for (const Seeker& seeker : match->seekers()) ++sizes[seeker.room];
    EXPECT_EQ(sizes.size(), 100U);
    EXPECT_THAT(sizes, Each(::testing::Pair(Not(IsEmpty()), 2)));
    // Each room writes its lease, once or twice.
    EXPECT_LE(match->store().last_revision - before, 2 * sizes.size() + 2);
    EXPECT_EQ(match->queue_clients(0).size() + match->queue_clients(1).size(), 0U);
}

TEST(WaitingListTest, RefusesAPlayerPastItsLimit) {
    WaitingList list;
    for (std::size_t player = 0; player < WaitingList::max_players; ++player)
        ASSERT_FALSE(list.add({.key = std::to_string(player)}));

    EXPECT_THAT(list.add({.key = "late"}), Optional(IsClosure(CloseCode::room_full, "the queue is full")));
    list.remove(list.id_of("7"));
    EXPECT_FALSE(list.add({.key = "late"}));
}

}  // namespace
}  // namespace tickwire::testing
