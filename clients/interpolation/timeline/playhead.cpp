#include "clients/interpolation/timeline/playhead.hpp"

#include "clients/interpolation/timeline/adaptive_delay.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

/// Small errors are spread over this long, so that a millisecond of noise changes speeds by only 0.2%.
constexpr Duration settling_time = std::chrono::milliseconds{500};

/// Likewise for an adaptive delay, whose target moves much more.
constexpr Duration adapting_time = std::chrono::seconds{1};

/// Lag beyond this, after a long stall, is worse than the sight of hurrying.
constexpr Duration bearable_lag = std::chrono::milliseconds{400};

/// A playhead this far ahead of states that flow again has run on through time that the server lost. The
/// picture waits for them, since steering back would take seconds.
constexpr Duration bearable_lead = std::chrono::milliseconds{150};

/// For this long after a start, arrivals may be the tail of a backlog and say nothing of the network.
constexpr Duration backlog_time = std::chrono::seconds{1};

/// How many arrivals a fixed delay is timed by.
constexpr std::size_t recent_arrivals = 16;

constexpr double standstill = 1;

double fixed_delay(const Smoothing& smoothing, Rates rates) {
    if (smoothing.delay) return rates.frames_in(*smoothing.delay);
    // A curve's shape depends on the state after the one that it ends at.
    return rates.send_every * (smoothing.method == Method::spline ? 2 : 1);
}

}  // namespace

void Playhead::handle_arrival(Frame frame, TimePoint now, const Smoothing& smoothing,
                              double steady_intervals) {
    // Time that was lost to braking is made up for by steering, and not by a jump.
    if (brake_) clock_.set(braked(now), now);
    brake_.reset();
    newest_ = frame;
    if (smoothing.method == Method::automatic) {
        adapt_delay(frame, now, smoothing);
        brake_ = adaptive_brake(clock_.at(now) - FrameTime{frame}, steady_intervals, smoothing, rates_);
    } else if (is_delayed(smoothing.method)) {
        keep_delay(frame, now, smoothing);
    } else {
        clock_.set({frame}, now);
    }
}

FrameTime Playhead::braked(TimePoint now) const {
    if (!brake_) return estimate(now);
    return FrameTime{newest_} + brake_->apply(estimate(now) - FrameTime{newest_});
}

void Playhead::keep_delay(Frame frame, TimePoint now, const Smoothing& smoothing) {
    const FrameTime target = FrameTime{frame} - fixed_delay(smoothing, rates_);
    const double behind_frames = target - clock_.at(now);
    const double diff = 1 + behind_frames / rates_.send_every;

    const bool lost = !started_ || diff < smoothing.min_diff || diff > smoothing.max_diff;
    const bool ahead = diff < smoothing.wait_diff;
    const bool behind = diff > smoothing.catch_up_diff;

    // The network has changed, and what was measured before would pull against the correction.
    if (lost || ahead || behind) arrivals_.clear();
    arrivals_.record(frame, now);

    if (lost) {
        started_ = now;
        clock_.set(target, now);
    } else if (ahead) {
        clock_.steer(behind_frames, standstill, now);
    } else if (behind) {
        clock_.steer(behind_frames, smoothing.catch_up_rate - 1, now);
    } else {
        // A delay of one interval has no slack. Timed by the typical state, every second one would come a
        // moment too late and the picture would stutter. So it is timed by the slowest, as far as the margin
        // allows.
        const ArrivalHistory::Lateness lateness = arrivals_.lateness(Duration::max(), recent_arrivals);
        const double wait =
            std::min(lateness.quantile(1), lateness.median() + rates_.frames_in(smoothing.jitter_margin));
        settle(behind_frames - wait, settling_time, smoothing.max_slew, now);
    }
}

void Playhead::adapt_delay(Frame frame, TimePoint now, const Smoothing& smoothing) {
    const auto target = [&] { return FrameTime{frame} - adaptive_delay(arrivals_, smoothing, rates_); };
    arrivals_.record(frame, now);
    const double behind_frames = target() - clock_.at(now);

    const bool has_overrun =
        -behind_frames > rates_.frames_in(bearable_lead) && is_flowing(arrivals_, rates_);
    const bool lost = !started_ || has_overrun || std::abs(behind_frames) > rates_.frames_in(smoothing.snap);
    if (lost) started_ = now;
    const bool in_backlog =
        now - *started_ < backlog_time && FrameTime{frame} - clock_.at(now) > 2 * rates_.send_every;
    if (lost || in_backlog) {
        arrivals_.clear();
        arrivals_.record(frame, now);
        clock_.set(target(), now);
    } else if (const double excess = behind_frames - rates_.frames_in(bearable_lag);
               excess > rates_.send_every) {
        clock_.steer(excess, smoothing.catch_up_rate - 1, now);
    } else {
        settle(behind_frames, adapting_time, smoothing.adapt_slew, now);
    }
}

void Playhead::settle(double frames, Duration span, double max_slew, TimePoint now) {
    clock_.steer(frames, std::min(std::abs(frames) / rates_.frames_in(span), max_slew), now);
}

}  // namespace tickwire
