#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// Says when each frame is due. Every deadline is counted from the start, so lateness never adds up. The
/// frames of all rooms are aligned to the clock's zero, so that one wake-up steps every room.
class FixedStep {
public:
    /// The most ticks that are run back to back.
    static constexpr Frame max_catch_up = 5;

    /// The frames to simulate now, `first` to `last` inclusive, and how many frames before them were dropped.
    /// Dropped frames keep their numbers, so that clients' clocks stay right through a stall.
    struct Due {
        Frame first = 0;
        Frame last = 0;
        Frame dropped = 0;
    };

    /// `frame` is the frame at `now`. The first frame to be simulated is the one after it.
    FixedStep(Rates rates, TimePoint now, Frame frame = 0);

    [[nodiscard]] Due advance(TimePoint now);
    /// Passes over the frames that are due, up to `limit`. Returns the last frame that has passed.
    Frame skip(TimePoint now, Frame limit);

    [[nodiscard]] TimePoint time_of(Frame frame) const {
        return TimePoint{rates_.duration_of(origin_ + frame)};
    }
    [[nodiscard]] TimePoint deadline() const { return time_of(next_); }
    /// The last frame that has been simulated, dropped or skipped.
    [[nodiscard]] Frame frame() const { return next_ - 1; }

private:
    Rates rates_;
    /// When the room's frame 0 was, in ticks since the clock's zero.
    Frame origin_;
    Frame next_;
};

}  // namespace tickwire
