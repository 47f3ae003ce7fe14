#include "services/simulation/matchmaking/group_by_rating.hpp"
#include "services/simulation/matchmaking/queue_rules.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

Ticket ticket_of(double rating, Duration waited = {}, std::size_t size = 1) {
    return {std::vector<Ticket::Player>(size, {.rating = rating}), rating, waited};
}

/// Such as "0 2 v 1 3", with each team and the teams in ascending order.
std::vector<std::string> grouped(const QueueDefinition& queue, const std::vector<Ticket>& tickets) {
    std::vector<std::string> matches;
    for (Lineup& lineup : group_by_rating(queue, tickets)) {
        for (auto& team : lineup.teams) std::ranges::sort(team);
        std::ranges::sort(lineup.teams);
        std::string text;
        for (const auto& team : lineup.teams) {
            text += text.empty() ? "" : " v";
            for (const std::size_t index : team) text += " " + std::to_string(index);
        }
        matches.push_back(text.substr(1));
    }
    return matches;
}

TEST(Grouping, PairsTheLongestWaitingWithTheNearestRating) {
    EXPECT_THAT(grouped({}, {ticket_of(1000), ticket_of(1090), ticket_of(960), ticket_of(1150)}),
                ElementsAre("0 v 2", "1 v 3"));
}

TEST(Grouping, WidensTheGapWithTimeUpToItsLimit) {
    const QueueDefinition queue{.gap = 100, .gap_per_second = 20, .max_gap = 400};

    EXPECT_THAT(grouped(queue, {ticket_of(1000, 9s), ticket_of(1300)}), IsEmpty());
    EXPECT_THAT(grouped(queue, {ticket_of(1000, 10s), ticket_of(1300)}), ElementsAre("0 v 1"));
    EXPECT_THAT(grouped(queue, {ticket_of(1000, 1h), ticket_of(1401)}), IsEmpty());
}

TEST(Grouping, EvensOutTheTeams) {
    EXPECT_THAT(
        grouped({.team_size = 2}, {ticket_of(1000), ticket_of(1010), ticket_of(1050), ticket_of(1060)}),
        ElementsAre("0 3 v 1 2"));
}

TEST(Grouping, PassesOverAPlayerWhoWouldSplitAParty) {
    EXPECT_THAT(grouped({.team_size = 2}, {ticket_of(1000), ticket_of(1001, {}, 2), ticket_of(1050, {}, 2)}),
                ElementsAre("1 v 2"));
}

TEST(Grouping, FillsUpPartiesWithSinglePlayers) {
    const std::vector tickets{ticket_of(1000, {}, 2), ticket_of(1000, {}, 2), ticket_of(1000),
                              ticket_of(1000)};

    EXPECT_THAT(grouped({.team_size = 3}, tickets), UnorderedElementsAre("0 2 v 1 3"));
}

TEST(Grouping, MakesOnlyFullTeamsOfACrowdAndLeavesFewOut) {
    const QueueDefinition queue{.teams = {"a", "b", "c"}, .team_size = 4};
    std::mt19937 random{1};
    std::vector<Ticket> tickets;
    while (tickets.size() < 2000)
        tickets.push_back(
            ticket_of(static_cast<double>(random() % 1000), 1s, random() % 2 == 0 ? 1 : 1 + random() % 4));

    const std::vector<Lineup> lineups = group_by_rating(queue, tickets);

    EXPECT_FALSE(check_lineups(queue, tickets, lineups));
    std::size_t matched = 0;
    for (const Lineup& lineup : lineups) {
        ASSERT_EQ(lineup.teams.size(), 3U);
        for (const auto& team : lineup.teams) {
            std::size_t players = 0;
            for (const std::size_t index : team) players += tickets[index].players.size();
            EXPECT_EQ(players, 4U);
            matched += team.size();
        }
    }
    EXPECT_GT(matched, 1900U);
}

}  // namespace
}  // namespace tickwire
