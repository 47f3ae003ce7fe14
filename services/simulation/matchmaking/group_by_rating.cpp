#include "services/simulation/matchmaking/group_by_rating.hpp"

#include <cmath>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

namespace tickwire {
namespace {

using TicketIndexes = std::vector<std::size_t>;

/// A ticket considers this many matches' worth of its neighbours, so that its work does not grow with the
/// queue.
constexpr std::size_t matches_in_reach = 4;
constexpr int max_balancing_passes = 4;

class RatingLadder {
public:
    RatingLadder(const QueueDefinition& queue, std::span<const Ticket> tickets)
        : queue_(queue), tickets_(tickets) {
        for (std::size_t index = 0; index < tickets.size(); ++index) unmatched_.insert(rung_of(index));
    }

    /// Takes the ticket and its fellows off the ladder, if it is still on it and has enough.
    [[nodiscard]] std::optional<Lineup> match(std::size_t anchor) {
        if (!unmatched_.contains(rung_of(anchor))) return std::nullopt;
        TicketIndexes candidates = neighbours_of(anchor);
        // Far cheaper than finding it out by filling large teams.
        std::size_t players = size_of(anchor);
        for (const std::size_t index : candidates) players += size_of(index);
        if (players < queue_.teams.size() * queue_.team_size) return std::nullopt;

        Lineup lineup;
        lineup.teams.resize(queue_.teams.size());
        lineup.teams.front() = {anchor};
        for (TicketIndexes& team : lineup.teams) {
            if (!fill(team, candidates)) return std::nullopt;
        }
        for (const TicketIndexes& team : lineup.teams) {
            for (const std::size_t index : team) unmatched_.erase(rung_of(index));
        }
        balance(lineup.teams);
        return lineup;
    }

private:
    using Rung = std::pair<double, std::size_t>;

    [[nodiscard]] Rung rung_of(std::size_t index) const { return {tickets_[index].rating, index}; }
    [[nodiscard]] std::size_t size_of(std::size_t index) const { return tickets_[index].players.size(); }
    [[nodiscard]] double strength_of(std::size_t index) const {
        return tickets_[index].rating * static_cast<double>(size_of(index));
    }

    /// Those within the anchor's gap, nearest first.
    [[nodiscard]] TicketIndexes neighbours_of(std::size_t anchor) const {
        const double rating = tickets_[anchor].rating;
        const double gap = gap_after(queue_, tickets_[anchor].waited);
        const auto own = unmatched_.find(rung_of(anchor));
        auto above = std::next(own);
        auto below = std::make_reverse_iterator(own);
        TicketIndexes found;
        while (found.size() < matches_in_reach * queue_.teams.size() * queue_.team_size) {
            const bool has_above = above != unmatched_.end() && above->first - rating <= gap;
            const bool has_below = below != unmatched_.rend() && rating - below->first <= gap;
            if (!has_above && !has_below) break;
            const bool goes_up = has_above && (!has_below || above->first - rating <= rating - below->first);
            found.push_back(goes_up ? (above++)->second : (below++)->second);
        }
        return found;
    }

    /// Moves the earliest candidates whose sizes add up to the team's free places into it.
    [[nodiscard]] bool fill(TicketIndexes& team, TicketIndexes& candidates) const {
        std::size_t places = queue_.team_size - (team.empty() ? 0 : size_of(team.front()));
        // For each sum of sizes, the position of the candidate with which it was first reached.
        std::vector<std::optional<std::size_t>> reached_by(places + 1);
        reached_by[0] = 0;
        for (std::size_t position = 0; !reached_by[places]; ++position) {
            if (position == candidates.size()) return false;
            const std::size_t size = size_of(candidates[position]);
            for (std::size_t sum = places; sum >= size; --sum) {
                if (!reached_by[sum] && reached_by[sum - size]) reached_by[sum] = position;
            }
        }
        // The positions descend, so each erasure leaves the next in place.
        while (places > 0) {
            const auto chosen = candidates.begin() + static_cast<std::ptrdiff_t>(*reached_by[places]);
            team.push_back(*chosen);
            places -= size_of(*chosen);
            candidates.erase(chosen);
        }
        return true;
    }

    void balance(std::vector<TicketIndexes>& teams) const {
        bool has_changed = queue_.team_size > 1;
        for (int pass = 0; pass < max_balancing_passes && std::exchange(has_changed, false); ++pass) {
            for (auto first = teams.begin(); first != teams.end(); ++first) {
                for (auto second = first + 1; second != teams.end(); ++second)
                    has_changed = even_out(*first, *second) || has_changed;
            }
        }
    }

    /// Swaps tickets of equal size wherever that brings the two teams' sums of ratings closer.
    [[nodiscard]] bool even_out(TicketIndexes& first, TicketIndexes& second) const {
        double lead = 0;
        for (const std::size_t index : first) lead += strength_of(index);
        for (const std::size_t index : second) lead -= strength_of(index);
        bool has_swapped = false;
        for (std::size_t& ours : first) {
            for (std::size_t& theirs : second) {
                const double lead_after = lead - 2 * (strength_of(ours) - strength_of(theirs));
                if (size_of(ours) != size_of(theirs) || std::abs(lead_after) >= std::abs(lead)) continue;
                std::swap(ours, theirs);
                lead = lead_after;
                has_swapped = true;
            }
        }
        return has_swapped;
    }

    const QueueDefinition& queue_;
    std::span<const Ticket> tickets_;
    std::set<Rung> unmatched_;
};

}  // namespace

std::vector<Lineup> group_by_rating(const QueueDefinition& queue, std::span<const Ticket> tickets) {
    RatingLadder ladder{queue, tickets};
    std::vector<Lineup> lineups;
    for (std::size_t anchor = 0; anchor < tickets.size(); ++anchor) {
        if (auto lineup = ladder.match(anchor)) lineups.push_back(*std::move(lineup));
    }
    return lineups;
}

}  // namespace tickwire
