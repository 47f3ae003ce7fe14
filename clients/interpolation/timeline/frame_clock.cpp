#include "clients/interpolation/timeline/frame_clock.hpp"

#include <algorithm>

namespace tickwire {

void FrameClock::set(FrameTime time, TimePoint now) {
    origin_ = time;
    origin_time_ = now;
    correction_frames_ = 0;
}

void FrameClock::steer(double frames, double slew, TimePoint now) {
    set(at(now), now);
    correction_frames_ = frames;
    slew_ = slew;
}

FrameTime FrameClock::at(TimePoint now) const {
    // Can be negative: a browser's timestamp for a drawn frame may be earlier than the messages just handled.
    const double elapsed = rates_.frames_in(now - origin_time_);
    const double max_correction = slew_ * std::max(elapsed, 0.0);
    return origin_ + (elapsed + std::clamp(correction_frames_, -max_correction, max_correction));
}

}  // namespace tickwire
