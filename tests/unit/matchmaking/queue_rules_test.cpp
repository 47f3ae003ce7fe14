#include "services/simulation/matchmaking/queue_rules.hpp"
#include "tests/unit/matchmaking/fixture.hpp"

namespace tickwire::testing {
namespace {

TEST_F(Ranked, LetsTheGameRateItsPlayers) {
    const std::map<std::string, double> database{{"ada", 2000}, {"bob", 500}, {"cy", 2000}, {"di", 1e300}};
    start(
        {.gap_per_second = 0, .rate = [&](const TextMap& claims) { return database.at(claims.at("sub")); }});
    const Seeker& ada = match->seek("ada:500");
    const Seeker& bob = match->seek("bob:500");
    const Seeker& cy = match->seek("cy");

    EXPECT_THAT(refusal_of("stranger"), IsClosure(CloseCode::refused, "could not rate"));
    EXPECT_THAT(refusal_of("di"), IsClosure(CloseCode::refused, "could not rate"));
    EXPECT_THAT(ada.room, AllOf(Not(IsEmpty()), cy.room));
    EXPECT_TRUE(bob.is_waiting());
    EXPECT_THAT(match->notices(), Contains(HasSubstr("the queue ranked of runners: its rules failed")));
}

TEST_F(Ranked, LetsTheGameGroupTheTickets) {
    start({.room_options = {{"mode", "solo"}, {"map", "sand"}}, .group = [](std::span<const Ticket> tickets) {
               if (tickets[0].waited < 2s) return std::vector<Lineup>{};
               const Ticket::Player& player = tickets[0].players[0];
               return std::vector<Lineup>{
                   {{{}, {0}}, {{"map", player.options.at("map")}, {"for", player.sub}}}};
           }});
    v1::FindMatch wish;
    (*wish.mutable_options())["map"] = "ice";
    const Seeker& ada = match->seek("ada", wish);
    match->run_for(2s);
    EXPECT_TRUE(ada.is_waiting());
    match->run_for(2s);

    ASSERT_EQ(join(ada.seat()), "joined");
    EXPECT_THAT(teams["ada"], ElementsAre("blue"));
    EXPECT_EQ(game.world->options(), (TextMap{{"mode", "solo"}, {"map", "ice"}, {"for", "ada"}}));
}

TEST_F(Ranked, DropsALineupWhosePlayerCancelledWhileTheRuleRan) {
    start({.group = [](std::span<const Ticket> tickets) {
        if (tickets.size() < 2) return std::vector<Lineup>{};
        return std::vector<Lineup>{{{{0}, {1}}}};
    }});
    Seeker& ada = match->seek("ada");
    const Seeker& bob = match->seek("bob");
    while (ada.progress.empty()) match->run_for(5ms);
    ada.cancel();
    match->run_for(3s);

    EXPECT_TRUE(bob.is_waiting());
}

TEST_F(Ranked, KeepsTicketsWaitingThroughABrokenRuleAndSaysSoOnce) {
    std::vector<Lineup> lineups{{{{0}, {0}}}};
    start({.group = [&](std::span<const Ticket>) { return lineups; }});
    const Seeker& ada = match->seek("ada");
    match->run_for(5s);

    EXPECT_TRUE(ada.is_waiting());
    EXPECT_THAT(match->notices(),
                Contains(HasSubstr("its grouping is wrong: a ticket is used twice")).Times(1));
    lineups = {{{{0}}}};
    match->run_for(2s);
    EXPECT_THAT(ada.room, Not(IsEmpty()));
}

TEST(QueueRules, RefuseLineupsThatDoNotFitTheQueue) {
    const std::vector<Ticket> tickets(3, {.players = {{}}});
    const auto flaw_in = [&](const Lineup& lineup) {
        return check_lineups({}, tickets, {&lineup, 1}).value_or(Error{"none"}).message;
    };

    EXPECT_EQ(flaw_in({{{0}, {2}}}), "none");
    EXPECT_THAT(flaw_in({{{0}, {1}, {2}}}), HasSubstr("more teams"));
    EXPECT_THAT(flaw_in({{{0, 1}, {2}}}), HasSubstr("more players"));
    EXPECT_THAT(flaw_in({{{0}, {3}}}), HasSubstr("not given"));
    EXPECT_THAT(flaw_in({}), HasSubstr("no tickets"));
    EXPECT_THAT(flaw_in({{{0}, {1}}, {{"no spaces", "x"}}}), HasSubstr("bad name"));
}

TEST(QueueRules, RefuseDefinitionsThatCannotWork) {
    const auto flaw_in = [](std::vector<QueueDefinition> queues) {
        return check_queues({.capacity = 4, .queues = std::move(queues)}).value_or(Error{"none"}).message;
    };

    EXPECT_EQ(flaw_in({{.name = "a", .team_size = 2}, {.name = "b"}}), "none");
    EXPECT_THAT(flaw_in({{.name = "a.b"}}), HasSubstr("bad queue name"));
    EXPECT_THAT(flaw_in({{.name = "a"}, {.name = "a"}}), HasSubstr("used twice"));
    EXPECT_THAT(flaw_in({{.name = "a", .team_size = 3}}), HasSubstr("from 1 to 4 players"));
    EXPECT_THAT(flaw_in({{.name = "a", .team_size = 0}}), HasSubstr("from 1 to 4 players"));
    EXPECT_THAT(flaw_in({{.name = "a", .teams = {"x", "x"}}}), HasSubstr("same name"));
    EXPECT_THAT(flaw_in({{.name = "a", .gap = std::nan("")}}), HasSubstr("the gap"));
    EXPECT_THAT(flaw_in({{.name = "a", .seat_wait = 2h}}), HasSubstr("an hour"));
    EXPECT_THAT(flaw_in(std::vector<QueueDefinition>(17)), HasSubstr("at most 16 queues"));
}

}  // namespace
}  // namespace tickwire::testing
