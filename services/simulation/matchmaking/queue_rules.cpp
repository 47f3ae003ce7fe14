#include "services/simulation/matchmaking/queue_rules.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"
#include "services/bus/room_command.hpp"
#include "services/simulation/room/failure.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace tickwire {
namespace {

/// Empty if nothing is wrong.
std::string flaw_in(const QueueDefinition& queue, std::size_t capacity) {
    const std::size_t max_players = std::min(capacity, max_match_players);
    if (queue.teams.empty() || queue.team_size == 0 || queue.team_size > max_players / queue.teams.size())
        return "its teams must hold from 1 to " + std::to_string(max_players) + " players in all";
    if (!std::ranges::all_of(queue.teams, is_valid_name)) return std::string{"bad team name: "} + name_rule;
    if (std::set(queue.teams.begin(), queue.teams.end()).size() != queue.teams.size())
        return "two teams have the same name";
    for (const double number : {queue.gap, queue.gap_per_second}) {
        if (number < 0 || !is_valid_rating(number)) return "the gap and its growth must be from 0 to 1e9";
    }
    if (std::isnan(queue.max_gap) || queue.max_gap < 0) return "the largest gap must be 0 or more";
    if (!is_valid_rating(queue.default_rating)) return "the default rating must be from -1e9 to 1e9";
    if (queue.seat_wait < std::chrono::seconds{1} || queue.seat_wait > max_seat_wait)
        return "a seat must wait from a second to an hour";
    return check_room_options(queue.room_options).value_or(Error{}).message;
}

std::vector<Ticket> tickets_in(const v1::QueueCall& call) {
    std::vector<Ticket> tickets;
    for (const v1::QueueCall::Ticket& given : call.tickets()) {
        Ticket& ticket = tickets.emplace_back(
            Ticket{.rating = given.rating(), .waited = std::chrono::milliseconds{given.waited_ms()}});
        for (const v1::QueueCall::Player& player : given.players())
            ticket.players.push_back({player.sub(), player.rating(), to_text_map(player.options())});
    }
    return tickets;
}

void write_lineup(const Lineup& lineup, v1::QueueAnswer::Lineup& message) {
    for (const std::vector<std::size_t>& team : lineup.teams) {
        v1::QueueAnswer::Team& written = *message.add_teams();
        for (const std::size_t index : team)
            written.add_tickets(static_cast<std::uint32_t>(std::min<std::size_t>(index, UINT32_MAX)));
    }
    message.mutable_room_options()->insert(lineup.room_options.begin(), lineup.room_options.end());
}

}  // namespace

double claimed_rating(const QueueDefinition& queue, const TextMap& claims) {
    const auto claim = claims.find(queue.rating_claim);
    if (claim == claims.end()) return queue.default_rating;
    const char* end = claim->second.data() + claim->second.size();
    double rating = 0;
    const auto [rest, error] = std::from_chars(claim->second.data(), end, rating);
    return error == std::errc{} && rest == end ? rating : no_rating;
}

std::optional<Error> check_queues(const GameDefinition& game) {
    if (game.queues.size() > max_queues)
        return Error{"a game has at most " + std::to_string(max_queues) + " queues"};
    for (const QueueDefinition& queue : game.queues) {
        if (!is_valid_name(queue.name)) return Error{std::string{"bad queue name: "} + name_rule};
        const bool is_repeated = std::ranges::count(game.queues, queue.name, &QueueDefinition::name) > 1;
        const std::string flaw = is_repeated ? "the name is used twice" : flaw_in(queue, game.capacity);
        if (!flaw.empty()) return Error{"queue '" + queue.name + "': " + flaw};
    }
    return std::nullopt;
}

std::optional<Error> check_lineups(const QueueDefinition& queue, std::span<const Ticket> tickets,
                                   std::span<const Lineup> lineups) {
    std::vector<bool> is_used(tickets.size());
    for (const Lineup& lineup : lineups) {
        if (lineup.teams.size() > queue.teams.size()) return Error{"a lineup has more teams than the queue"};
        if (std::ranges::all_of(lineup.teams, [](const auto& team) { return team.empty(); }))
            return Error{"a lineup has no tickets"};
        for (const std::vector<std::size_t>& team : lineup.teams) {
            std::size_t players = 0;
            for (const std::size_t index : team) {
                if (index >= tickets.size()) return Error{"a lineup has a ticket that it was not given"};
                if (is_used[index]) return Error{"a ticket is used twice"};
                is_used[index] = true;
                players += tickets[index].players.size();
            }
            if (players > queue.team_size) return Error{"a team has more players than the team size"};
        }
        if (auto error = check_room_options(room_options_of(queue, lineup))) return error;
    }
    return std::nullopt;
}

TextMap room_options_of(const QueueDefinition& queue, const Lineup& lineup) {
    TextMap options = lineup.room_options;
    options.insert(queue.room_options.begin(), queue.room_options.end());
    return options;
}

v1::QueueCall grouping_call(std::span<const Ticket> tickets) {
    v1::QueueCall call;
    for (const Ticket& ticket : tickets) {
        v1::QueueCall::Ticket& message = *call.add_tickets();
        message.set_rating(ticket.rating);
        message.set_waited_ms(static_cast<std::uint32_t>(ticket.waited / std::chrono::milliseconds{1}));
        for (const Ticket::Player& player : ticket.players) {
            v1::QueueCall::Player& written = *message.add_players();
            written.set_sub(player.sub);
            written.set_rating(player.rating);
            written.mutable_options()->insert(player.options.begin(), player.options.end());
        }
    }
    return call;
}

std::vector<Lineup> lineups_in(const v1::QueueAnswer& answer) {
    std::vector<Lineup> lineups;
    for (const v1::QueueAnswer::Lineup& given : answer.lineups()) {
        Lineup& lineup = lineups.emplace_back(Lineup{.room_options = to_text_map(given.room_options())});
        for (const v1::QueueAnswer::Team& team : given.teams())
            lineup.teams.emplace_back(team.tickets().begin(), team.tickets().end());
    }
    return lineups;
}

v1::QueueAnswer answer_call(const QueueDefinition& queue, const v1::QueueCall& call) {
    v1::QueueAnswer answer;
    answer.set_queue(call.queue());
    answer.set_call(call.call());
    const auto failure = failure_of([&] {
        if (call.has_unrated()) return answer.set_rating(queue.rate(to_text_map(call.unrated().claims())));
        for (const Lineup& lineup : queue.group(tickets_in(call)))
            write_lineup(lineup, *answer.add_lineups());
    });
    if (failure) answer.set_failure(*failure);
    return answer;
}

}  // namespace tickwire
