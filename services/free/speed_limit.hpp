#pragma once

#include "services/runtime/token_bucket.hpp"

namespace tickwire::free_game {

/// Limits one entity's speed by two clocks. The owner's time stamps distinguish a jump from a burst of honest
/// moves that a stall held back. The server's clock bounds the total distance, whatever the stamps claim.
class SpeedLimit {
public:
    /// The longest stall after which all of a burst at top speed is accepted.
    static constexpr double max_stall_seconds = 3;

    /// `precision` is the position's, and `now` is in seconds on the server's clock.
    SpeedLimit(double top_speed, double precision, double now);

    /// How much of a move's distance is allowed. `rested` and `lasted` are the seconds that the owner claims
    /// for the pause before the move, and for the move.
    [[nodiscard]] double allow(double distance, double rested, double lasted, double now);

private:
    double take(double distance, double now);

    double speed_;
    double max_leeway_;
    /// The distance that a move may go beyond what its own duration allows.
    double leeway_;
    /// Holds distance, and fills at the top speed.
    TokenBucket by_server_clock_;
};

}  // namespace tickwire::free_game
