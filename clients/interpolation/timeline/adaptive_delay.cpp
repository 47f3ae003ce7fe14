#include "clients/interpolation/timeline/adaptive_delay.hpp"

#include "clients/interpolation/methods/extrapolation.hpp"

#include <algorithm>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

/// Trouble that has not come back for this long is over.
constexpr Duration calm_time = 2s;
/// So many late states in a row, none of them catching up, mean that the network has become slower.
constexpr std::size_t convincing_run = 4;

/// A playhead this much further ahead than planned has met a stall, and not mere jitter.
constexpr Duration stall_margin = 25ms;
/// Even erratic motion looks better guessed for this long than frozen.
constexpr Duration least_reach = 150ms;

double lead_frames(const Smoothing& smoothing, Rates rates) {
    return rates.frames_in(std::min(smoothing.lead, max_guess(smoothing)));
}

}  // namespace

double adaptive_delay(const ArrivalHistory& arrivals, const Smoothing& smoothing, Rates rates) {
    const ArrivalHistory::Lateness lateness = arrivals.lateness(smoothing.window);
    const double usual = std::min(lateness.quantile(smoothing.quantile),
                                  lateness.median() + smoothing.max_wait * rates.send_every);
    const double least = arrivals.lateness(smoothing.window, convincing_run).quantile(0);
    const double most = arrivals.lateness(calm_time).quantile(1);
    return std::min(std::max(usual, least), most) + rates.send_every - lead_frames(smoothing, rates);
}

bool is_flowing(const ArrivalHistory& arrivals, Rates rates) {
    const ArrivalHistory::Lateness run = arrivals.lateness(calm_time, convincing_run);
    return run.count == convincing_run && run.quantile(1) - run.quantile(0) < rates.send_every / 2.0;
}

Brake adaptive_brake(double start, double steady_intervals, const Smoothing& smoothing, Rates rates) {
    const double ease = rates.frames_in(smoothing.ease) / 2;
    const double trusted = std::max(steady_intervals * rates.send_every, rates.frames_in(least_reach));
    return {.start = start,
            .caution = lead_frames(smoothing, rates) + rates.frames_in(stall_margin),
            .reach = std::min(trusted + ease, rates.frames_in(max_guess(smoothing))),
            .ease = std::min(ease, rates.frames_in(max_guess(smoothing)))};
}

}  // namespace tickwire
