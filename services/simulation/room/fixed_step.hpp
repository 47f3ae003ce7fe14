#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// Says when each frame is due. Every deadline is counted from the start, so lateness never adds up.
/// All rooms keep the same beat, so that one waking steps them all.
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

    /// The frame is the present one, and is not simulated.
    FixedStep(Rates rates, TimePoint now, Frame frame = 0);

    [[nodiscard]] Due advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const { return TimePoint{rates_.duration_of(first_beat_ + next_)}; }

private:
    Rates rates_;
    /// That of frame 0, counted from the clock's zero.
    Frame first_beat_;
    Frame next_;
};

}  // namespace tickwire
