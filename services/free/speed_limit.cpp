#include "services/free/speed_limit.hpp"

namespace tickwire::free_game {
namespace {

/// Rounded positions zigzag, and clocks drift.
constexpr double tolerance = 1.02;
/// A game makes up for a long frame in one step.
constexpr double longest_frame_seconds = 0.5;
/// The upload that spawned the entity may have been delayed, and its first moves not.
constexpr double head_start_seconds = 1;

}  // namespace

SpeedLimit::SpeedLimit(double top_speed, double precision, double now)
    : speed_(top_speed * tolerance),
      max_leeway_(speed_ * longest_frame_seconds + 2 * precision),
      leeway_(max_leeway_) {
    // The bucket starts full, and a new entity gets only its head start.
    take(speed_ * (max_stall_seconds + longest_frame_seconds - head_start_seconds), now);
}

double SpeedLimit::allow(double distance, double rested, double lasted, double now) {
    const double by_stamps = std::min(leeway_ + speed_ * rested, max_leeway_) + speed_ * lasted;
    const double allowed = take(std::min(distance, by_stamps), now);
    leeway_ = std::min(by_stamps - allowed, max_leeway_);
    return allowed;
}

double SpeedLimit::take(double distance, double now) {
    const std::chrono::duration<double> burst{max_stall_seconds + max_leeway_ / speed_};
    return by_server_clock_.take_up_to(distance, {speed_, burst}, TimePoint{from_seconds(now)});
}

}  // namespace tickwire::free_game
