#include "services/free/speed_limit.hpp"

namespace tickwire::free_game {
namespace {

/// Rounded positions zigzag, and clocks drift.
constexpr double tolerance = 1.02;
/// A game makes up for a long frame in one step.
constexpr double longest_frame_seconds = 0.5;
/// The spawn itself may have been held up.
constexpr double head_start_seconds = 1;

}  // namespace

SpeedLimit::SpeedLimit(double top_speed, double precision, double now)
    : speed_(top_speed * tolerance),
      max_leeway_(speed_ * longest_frame_seconds + 2 * precision),
      leeway_(max_leeway_),
      by_server_clock_({.per_second = speed_,
                        .limit = speed_ * max_stall_seconds + max_leeway_,
                        .initial = speed_ * head_start_seconds + 2 * precision},
                       now) {}

double SpeedLimit::allow(double distance, double rested, double lasted, double now) {
    const double by_stamps = std::min(leeway_ + speed_ * rested, max_leeway_) + speed_ * lasted;
    const double allowed = std::min({distance, by_stamps, by_server_clock_.available(now)});
    by_server_clock_.spend(allowed, now);
    leeway_ = std::min(by_stamps - allowed, max_leeway_);
    return allowed;
}

}  // namespace tickwire::free_game
