#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// A steerable clock that counts the server's frames. Reading the clock changes nothing, so its time does not
/// depend on the display's rate, or on whether anything is drawn.
class FrameClock {
public:
    explicit FrameClock(Rates rates) : rates_(rates) {}

    /// Jumps to `time`, and cancels any steering.
    void set(FrameTime time, TimePoint now);

    /// Gains `frames`, or loses them if negative, by running faster or slower than real time by the fraction
    /// `slew`. A slew of 1 doubles the rate, or stops the clock. Replaces any earlier steering.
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
