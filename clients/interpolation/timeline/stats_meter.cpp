#include "clients/interpolation/timeline/stats_meter.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

constexpr Duration jitter_window = std::chrono::seconds{3};
constexpr double jitter_quantile = 0.9;

/// Among the tracks on the room's timeline, not counting the state that is being chased.
std::size_t longest_chase_queue(const TimelineSet& timelines) {
    const StateBuffer& states = timelines.states();
    int waiting = 1;
    for (const Sample& sample : states.samples(states.size() - 1)) {
        if (timelines.timeline_of(sample) == 0) waiting = std::max(waiting, sample.track->waiting);
    }
    return static_cast<std::size_t>(waiting - 1);
}

}  // namespace

void StatsMeter::handle_arrival(Frame frame, TimePoint now, std::optional<Duration> round_trip,
                                const TimelineSet& timelines) {
    round_trip_ = round_trip.value_or(round_trip_);
    arrivals_.record(frame, now);
    if (timelines.states().empty()) {
        counted_until_ = now;
        return;
    }
    // The arrival ends any extrapolation, so the part since the last drawn frame is counted now.
    const Timeline& room = timelines.room();
    count_extrapolation(room.peek(timelines.states(), now).overrun, room.horizon(), now);
}

void StatsMeter::count_extrapolation(double overrun, double horizon, TimePoint now) {
    if (now <= counted_until_) return;
    const double elapsed = rates_.frames_in(now - std::exchange(counted_until_, now));
    const double frames = std::min(overrun, horizon) - std::max(overrun - elapsed, 0.0);
    extrapolated_ += duration_of(std::max(frames, 0.0));
}

SmoothingStats StatsMeter::stats(const TimelineSet& timelines, TimePoint now) const {
    SmoothingStats stats{.round_trip = round_trip_, .guessing = extrapolated_};
    const StateBuffer& states = timelines.states();
    if (states.empty()) return stats;

    const Timeline& room = timelines.room();
    const DrawContext context = room.peek(states, now);
    const ArrivalHistory::Lateness lateness = arrivals_.lateness(jitter_window);
    if (is_delayed(room.method())) {
        const FrameTime typical = FrameTime{context.newest} + (context.since_arrival - lateness.median());
        stats.delay = duration_of(typical - context.time);
    }
    stats.jitter = duration_of(lateness.quantile(jitter_quantile) - lateness.median());
    stats.buffer_depth = room.method() == Method::queue ? longest_chase_queue(timelines)
                                                        : states.size() - 1 - states.index_at(context.time);
    stats.stale = context.overrun >= std::max(room.horizon(), 2.0 * rates_.send_every);
    return stats;
}

Duration StatsMeter::duration_of(double frames) const {
    constexpr double max_seconds = 1e9;
    return from_seconds(std::clamp(frames / rates_.tick_rate, -max_seconds, max_seconds));
}

}  // namespace tickwire
