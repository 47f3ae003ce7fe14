#pragma once

#include <tickwire/error.hpp>
#include <tickwire/schema.hpp>
#include <tickwire/time.hpp>

#include <optional>
#include <span>
#include <string>

namespace tickwire {

enum class Method {
    /// Draws between two received states, a fixed delay behind the newest. It never guesses.
    interpolate,
    /// Chases the newest state.
    lerp,
    /// Chases each received state in turn.
    queue,
    /// Carries on from the newest state at its velocity, and blends the error away when the next arrives.
    reckon,
    /// Draws a cubic curve through the states, a fixed delay behind the newest, and guesses when they run
    /// out.
    spline,
    /// Fits its delay to the network, guesses a little way ahead, and hides its corrections.
    automatic,
};

/// How received states become motion. A method ignores the settings of the others. Durations go up to 10 s.
struct Smoothing {
    Method method = Method::automatic;

    // `interpolate` and `spline` keep an estimate of the frame to draw. On each arrival they take the *diff*:
    // the received frame minus the estimate, in send intervals. On time and at a delay of one interval that
    // is 1. The four `_diff` settings are stated for that case, and another delay moves them along with it.

    /// How far behind an arriving state to draw. If unset, one send interval, or two for `spline`. Two or
    /// three hide a poor network. Below one, `interpolate` stops and jumps.
    std::optional<Duration> delay;
    /// Below this diff, the estimate is set again to the received frame minus the delay. From -100 to 1.
    double min_diff = -2;
    /// Likewise above this one. From 1 to 100.
    double max_diff = 4;
    /// Below this diff, the estimate waits for the states. From -100 to 1.
    double wait_diff = 0;
    /// Above this diff, the estimate runs at `catch_up_rate`. From 1 to 100.
    double catch_up_diff = 2;
    /// A multiple of real time, from 1 to 100. Typically 2 or 3. `automatic` hurries at it after a long
    /// stall.
    double catch_up_rate = 2;
    /// Between those two diffs, how much faster or slower than real time the estimate may run to follow a
    /// drifting clock or latency. From 0 to 1, and typically 0.05 to 0.1.
    double max_slew = 0.05;
    /// How much it may add to the delay so that slightly late states are still in time.
    Duration jitter_margin = std::chrono::milliseconds{4};

    // `lerp` and `queue`

    /// The speed of the chase, in remaining distances per second. Up to 1000.
    double rate = 16;
    /// The rate while more than `hurry_above` states wait in the queue. Up to 1000.
    double hurry_rate = 27;
    /// Up to 1000.
    int hurry_above = 10;
    /// With more states than this waiting, the oldest is dropped. From 1 to 1000.
    int queue_limit = 16;
    /// A state is dropped once the entity is this near it, in the position's unit. Up to a million.
    double close_enough = 0.11;

    // `reckon`, `spline` and `automatic`

    /// How much travel may be guessed past the newest state. At zero nothing is drawn ahead of the data, and
    /// `automatic` lengthens its delay to suit.
    /// If unset, 250 ms; `automatic` goes up to 750 ms, but only for motion that has proved steady.
    std::optional<Duration> max_guess;
    /// How long a guess takes to slow to a stop. Half of this counts toward `max_guess`.
    Duration ease = std::chrono::milliseconds{100};
    /// How long it takes to work off the error that an arriving state reveals. `automatic` works off
    /// over half in this time, and the rest ever more gently.
    Duration blend = std::chrono::milliseconds{200};

    // `reckon`

    /// In place of `blend`, for angles and rotations.
    Duration turn_blend = std::chrono::milliseconds{100};
    /// In a kind that has this scalar, in units per second, and this angle, they drive the position: the
    /// vector named "position", or else the first. Other velocities come from the last two states.
    std::string speed_property = "speed";
    std::string heading_property = "heading";
    /// A heading turns from x toward y. In three dimensions it turns toward z, unless z is up.
    bool z_up = false;

    // `automatic`

    /// How long the arrival of a state is remembered.
    Duration window = std::chrono::seconds{8};
    /// The share of those states that the delay waits for. From 0 to 1.
    double quantile = 0.85;
    /// The most that it waits beyond their median, in send intervals, so that a rare stall buys no lasting
    /// lag. Up to 100.
    double max_wait = 2;
    /// How much of the delay it trades for guessing.
    Duration lead = std::chrono::milliseconds{35};
    /// How much faster or slower than real time it may run to reach that delay. From 0 to 1.
    double adapt_slew = 0.25;
    /// Further than this from that delay, it jumps.
    Duration snap = std::chrono::milliseconds{1500};

    friend bool operator==(const Smoothing&, const Smoothing&) = default;
};

/// Settings for one kind of entity, in place of the room's.
struct KindSmoothing {
    std::string kind;
    Smoothing smoothing;

    friend bool operator==(const KindSmoothing&, const KindSmoothing&) = default;
};

/// Names the first setting that is out of range.
[[nodiscard]] std::optional<Error> check(const Smoothing& smoothing);
/// Likewise, or a kind that is listed twice.
[[nodiscard]] std::optional<Error> check(std::span<const KindSmoothing> kinds);
/// Likewise, or a kind that the schema lacks.
[[nodiscard]] std::optional<Error> check(std::span<const KindSmoothing> kinds, const Schema& schema);

/// How the last scene was drawn, by the room's settings and not by those of any one kind.
struct SmoothingStats {
    /// How far the picture is behind a state that arrives in typical time. Zero for `lerp`, `queue` and
    /// `reckon`, which start from the newest state.
    Duration delay{};
    /// How much later than the typical state the slowest tenth arrived, over the last 3 s.
    Duration jitter{};
    /// The last one that was given with a state, or zero.
    Duration round_trip{};
    /// How many received states the picture has yet to reach. For `queue`, how many waited at the last
    /// arrival behind the one being chased, in the longest queue.
    std::size_t buffer_depth = 0;
    /// In all, how long the picture has moved on past the newest state.
    Duration guessing{};
    /// States have stopped coming, and the picture has gone as far as it may without them.
    bool stale = false;
};

}  // namespace tickwire
