#pragma once

#include <tickwire/text_map.hpp>
#include <tickwire/time.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace tickwire {

/// A player who waits alone, or a whole party.
struct Ticket {
    struct Player {
        /// The claim "sub" of the player's token, if any.
        std::string sub;
        double rating = 0;
        /// Sent by the client, so trust them no more than any other input.
        TextMap options;
    };

    std::vector<Player> players;
    /// The mean of the players' ratings.
    double rating = 0;
    /// For a party, since its last player came.
    Duration waited{};
};

/// One match, as a grouping rule makes it.
struct Lineup {
    /// For each of `QueueDefinition::teams`, the indexes of its tickets. A team need not be full.
    std::vector<std::vector<std::size_t>> teams;
    /// Added to `QueueDefinition::room_options`.
    TextMap room_options;
};

/// Players wait in a queue until they are put into a new room, which is unlisted and locked, and has a seat
/// reserved for each.
struct QueueDefinition {
    std::string name;
    /// Each player joins with the team's name in `Player::groups`.
    std::vector<std::string> teams{"red", "blue"};
    /// Players in each team, and so the largest party. All teams together have at most 256.
    std::size_t team_size = 1;
    /// How far other tickets' ratings may be from that of a match's longest waiting ticket: at first, how
    /// much further for each second that it has waited, and at most.
    double gap = 100;
    double gap_per_second = 20;
    double max_gap = std::numeric_limits<double>::infinity();
    /// The claim that holds a player's rating, and the rating of a player whose token lacks it.
    std::string rating_claim = "rating";
    double default_rating = 1000;
    /// How long a seat waits for its player, from a second to an hour.
    Duration seat_wait = std::chrono::seconds{30};
    /// What the rooms are created with.
    TextMap room_options;

    // These two run on background threads, several at once, and have 10 s.

    /// Replaces the claim. It may block, as on a database. An exception turns the player away.
    std::function<double(const TextMap& claims)> rate;
    /// Replaces the grouping by rating. It gets all the tickets, the longest waiting first, up to four times
    /// a second. Those that it leaves out go on waiting.
    std::function<std::vector<Lineup>(std::span<const Ticket> tickets)> group;
};

}  // namespace tickwire
