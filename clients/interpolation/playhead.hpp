#pragma once

#include "clients/interpolation/arrival_history.hpp"
#include "clients/interpolation/frame_clock.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// Decides which moment of the server's timeline to draw: a fixed delay behind the arriving states.
class Playhead {
public:
    Playhead(Rates rates, const Smoothing& smoothing);

    /// Frames must ascend.
    void handle_arrival(Frame frame, TimePoint now);

    /// Meaningful from the first arrival on. It runs past the newest state when the next is late, and jumps
    /// either way when an arrival is far from where it was expected.
    [[nodiscard]] FrameTime estimate(TimePoint now) const { return clock_.at(now); }

    /// Forgets the timeline, so that the next arrival is the first.
    void reset() { started_ = false; }

private:
    void follow_drift(double behind_frames, TimePoint now);

    Rates rates_;
    Smoothing smoothing_;
    double delay_frames_;
    ArrivalHistory arrivals_;
    FrameClock clock_;
    bool started_ = false;
};

}  // namespace tickwire
