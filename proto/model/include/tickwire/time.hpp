#pragma once

#include <chrono>
#include <cmath>
#include <compare>
#include <cstdint>

namespace tickwire {

using Duration = std::chrono::microseconds;

/// An instant on a monotonic clock. Only differences mean anything.
using TimePoint = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// How many steps a room has simulated.
using Frame = std::int64_t;

[[nodiscard]] constexpr double to_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

[[nodiscard]] inline Duration from_seconds(double seconds) {
    return Duration{std::llround(seconds * 1e6)};
}

/// A time on a room's timeline. The frame and the fraction are separate so that an old room loses no
/// precision.
struct FrameTime {
    Frame frame = 0;
    /// Progress toward the next frame, in [0, 1).
    double fraction = 0;

    friend auto operator<=>(const FrameTime&, const FrameTime&) = default;

    friend FrameTime operator+(FrameTime time, double frames) {
        const double sum = time.fraction + frames;
        const double whole = std::floor(sum);
        const Frame reached = time.frame + static_cast<Frame>(whole);
        // A tiny negative sum leaves a remainder that rounds up to 1.
        return sum - whole < 1 ? FrameTime{reached, sum - whole} : FrameTime{reached + 1, 0};
    }

    friend FrameTime operator-(FrameTime time, double frames) { return time + -frames; }

    /// In frames.
    friend double operator-(FrameTime a, FrameTime b) {
        return static_cast<double>(a.frame - b.frame) + (a.fraction - b.fraction);
    }
};

/// How often a room ticks, and how often it sends a snapshot.
struct Rates {
    static constexpr int max_tick_rate = 1000;

    /// Frames per second.
    int tick_rate = 60;
    /// Frames per snapshot. Typically 2 to 10, and at most a second's worth.
    int send_every = 3;

    friend bool operator==(Rates, Rates) = default;

    [[nodiscard]] constexpr bool is_valid() const {
        return tick_rate <= max_tick_rate && send_every >= 1 && send_every <= tick_rate;
    }

    /// Rounded up to a microsecond. To avoid accumulating that error, multiply the frames and not the result.
    [[nodiscard]] constexpr Duration duration_of(Frame frames) const {
        return Duration{(frames * 1'000'000 + tick_rate - 1) / tick_rate};
    }

    [[nodiscard]] constexpr double frames_in(Duration duration) const {
        return static_cast<double>(duration.count()) * tick_rate / 1e6;
    }

    [[nodiscard]] constexpr Frame whole_frames_in(Duration duration) const {
        return duration.count() * tick_rate / 1'000'000;
    }

    [[nodiscard]] constexpr Duration send_interval() const { return duration_of(send_every); }
    [[nodiscard]] constexpr double tick_seconds() const { return 1.0 / tick_rate; }
};

}  // namespace tickwire
