#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// Runs along the server's timeline at the simulation rate, and can be steered. Reading it changes nothing,
/// so what it shows does not depend on the display's rate, or on whether anything is drawn at all.
class FrameClock {
public:
    explicit FrameClock(Rates rates) : rates_(rates) {}

    /// Jumps, and gives up any steering.
    void set(FrameTime time, TimePoint now);

    /// Gains `frames`, or loses them if negative, by running faster or slower than real time by the share
    /// `slew`. It replaces any earlier steering. A slew of 1 doubles the rate, or stands still.
    void steer(double frames, double slew, TimePoint now);

    [[nodiscard]] FrameTime at(TimePoint now) const;

private:
    Rates rates_;
    FrameTime origin_;
    TimePoint origin_time_;
    double correction_frames_ = 0;
    double slew_ = 0;
};

}  // namespace tickwire
