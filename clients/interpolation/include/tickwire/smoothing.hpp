#pragma once

#include <tickwire/error.hpp>
#include <tickwire/time.hpp>

#include <optional>

namespace tickwire {

enum class Method {
    /// Draws between two received states, a fixed delay behind the newest. It never guesses.
    interpolate,
};

/// How received states become motion.
///
/// The client keeps an estimate of the frame to draw. On each arrival it takes the *diff*: the received
/// frame minus the estimate, in send intervals. On time and at the default delay that is 1. The four `_diff`
/// settings are stated for that case, and another delay moves them along with it.
struct Smoothing {
    Method method = Method::interpolate;

    /// How far behind an arriving state to draw: up to 10 s, and one send interval if unset. Two or three
    /// intervals hide a poor network. Below one, motion stops and jumps.
    std::optional<Duration> delay;

    /// Below this diff, the estimate is set again to the received frame minus the delay. From -100 to 1.
    double min_diff = -2;
    /// Likewise above this one. From 1 to 100.
    double max_diff = 4;

    /// Below this diff, the estimate waits for the states. From -100 to 1.
    double wait_diff = 0;
    /// Above this diff, the estimate runs at `catch_up_rate`. From 1 to 100.
    double catch_up_diff = 2;
    /// A multiple of real time, from 1 to 100. Typically 2 or 3.
    double catch_up_rate = 2;

    /// Between those two diffs, how much faster or slower than real time the estimate may run to follow a
    /// drifting clock or latency. From 0 to 1, and typically 0.05 to 0.1.
    double max_slew = 0.05;
    /// How much it may add to the delay so that slightly late states are still in time. Up to 10 s.
    Duration jitter_margin = std::chrono::milliseconds{4};

    friend bool operator==(const Smoothing&, const Smoothing&) = default;
};

/// Names the first setting that is out of range.
[[nodiscard]] std::optional<Error> check(const Smoothing& smoothing);

}  // namespace tickwire
