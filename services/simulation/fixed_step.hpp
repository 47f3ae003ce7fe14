#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// Says when each frame is due. Every deadline is counted from the start, so lateness never adds up.
class FixedStep {
public:
    /// The most ticks that are run back to back.
    static constexpr Frame max_catch_up = 5;

    /// The frames to simulate now, `first` to `last` inclusive, and how many before them were given up.
    /// Dropped frames keep their numbers, so that clients' clocks stay right through a stall.
    struct Due {
        Frame first = 0;
        Frame last = 0;
        Frame dropped = 0;
    };

    /// The frame is at `now`, and is not simulated.
    FixedStep(Rates rates, TimePoint now, Frame frame = 0)
        : rates_(rates), start_(now - rates.duration_of(frame)), next_(frame + 1) {}

    [[nodiscard]] Due advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const { return start_ + rates_.duration_of(next_); }

private:
    Rates rates_;
    TimePoint start_;
    Frame next_;
};

}  // namespace tickwire
