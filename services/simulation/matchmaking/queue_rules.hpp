#pragma once

#include <tickwire/error.hpp>
#include <tickwire/game.hpp>

#include <tickwire/v1/host.pb.h>

#include <limits>
#include <optional>

// What a game says about its queues. Its `rate` and `group` are asked in the host protocol's messages, so
// that a Queue need not know where they run.

namespace tickwire {

inline constexpr std::size_t max_queues = 16;
inline constexpr std::size_t max_match_players = 256;
/// Either way from 0. Sums of such ratings stay finite.
inline constexpr double max_rating = 1e9;
inline constexpr double no_rating = std::numeric_limits<double>::quiet_NaN();

[[nodiscard]] inline bool is_valid_rating(double rating) {
    return rating >= -max_rating && rating <= max_rating;
}

/// `no_rating` if the claim is not a number.
[[nodiscard]] double claimed_rating(const QueueDefinition& queue, const TextMap& claims);

[[nodiscard]] std::optional<Error> check_queues(const GameDefinition& game);
[[nodiscard]] std::optional<Error> check_lineups(const QueueDefinition& queue,
                                                 std::span<const Ticket> tickets,
                                                 std::span<const Lineup> lineups);
[[nodiscard]] TextMap room_options_of(const QueueDefinition& queue, const Lineup& lineup);

[[nodiscard]] v1::QueueCall grouping_call(std::span<const Ticket> tickets);
[[nodiscard]] std::vector<Lineup> lineups_in(const v1::QueueAnswer& answer);
/// Runs a C++ game's `rate` or `group`, as a host would. It does not throw.
[[nodiscard]] v1::QueueAnswer answer_call(const QueueDefinition& queue, const v1::QueueCall& call);

}  // namespace tickwire
