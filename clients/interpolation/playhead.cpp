#include "clients/interpolation/playhead.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

/// Small errors are spread over this long, so that a millisecond of noise changes speeds by only 0.2%.
constexpr Duration settling_time = std::chrono::milliseconds{500};

constexpr double standstill = 1;

}  // namespace

Playhead::Playhead(Rates rates, const Smoothing& smoothing)
    : rates_(rates),
      smoothing_(smoothing),
      delay_frames_(smoothing.delay ? rates.frames_in(*smoothing.delay) : rates.send_every),
      arrivals_(rates),
      clock_(rates) {}

void Playhead::handle_arrival(Frame frame, TimePoint now) {
    const FrameTime target = FrameTime{frame} - delay_frames_;
    const double behind_frames = target - clock_.at(now);
    const double diff = 1 + behind_frames / rates_.send_every;

    const bool lost = !started_ || diff < smoothing_.min_diff || diff > smoothing_.max_diff;
    const bool ahead = diff < smoothing_.wait_diff;
    const bool behind = diff > smoothing_.catch_up_diff;
    started_ = true;

    // The network has changed, and what was measured before would pull against the correction.
    if (lost || ahead || behind) arrivals_.clear();
    arrivals_.record(frame, now);

    if (lost) {
        clock_.set(target, now);
    } else if (ahead) {
        clock_.steer(behind_frames, standstill, now);
    } else if (behind) {
        clock_.steer(behind_frames, smoothing_.catch_up_rate - 1, now);
    } else {
        follow_drift(behind_frames, now);
    }
}

void Playhead::follow_drift(double behind_frames, TimePoint now) {
    // A delay of one interval has no slack. Timed by the typical state, every second one would come a moment
    // too late and the picture would stutter. So it is timed by the slowest, as far as the margin allows.
    const auto [median, worst] = arrivals_.lateness();
    const double lateness = std::min(worst, median + rates_.frames_in(smoothing_.jitter_margin));

    const double correction = behind_frames - lateness;
    const double slew = std::min(std::abs(correction) / rates_.frames_in(settling_time), smoothing_.max_slew);
    clock_.steer(correction, slew, now);
}

}  // namespace tickwire
