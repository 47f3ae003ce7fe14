#pragma once

#include "clients/interpolation/timeline/arrival_history.hpp"
#include "clients/interpolation/timeline/timeline_set.hpp"

#include <optional>

namespace tickwire {

/// Measures `SmoothingStats` on the room's timeline. It has no effect on what is drawn.
class StatsMeter {
public:
    explicit StatsMeter(Rates rates) : rates_(rates), arrivals_(rates) {}

    /// Call before the state is appended to `timelines`.
    void handle_arrival(Frame frame, TimePoint now, std::optional<Duration> round_trip,
                        const TimelineSet& timelines);
    void end_rest(RestEnd end) { arrivals_.end_rest(end); }
    void forget_arrivals() { arrivals_.clear(); }

    /// Adds the time spent extrapolating since the last count. `overrun` and `horizon` are the room
    /// timeline's at `now`, in frames.
    void count_extrapolation(double overrun, double horizon, TimePoint now);

    [[nodiscard]] SmoothingStats stats(const TimelineSet& timelines, TimePoint now) const;

private:
    [[nodiscard]] Duration duration_of(double frames) const;

    Rates rates_;
    ArrivalHistory arrivals_;
    Duration round_trip_{};
    Duration extrapolated_{};
    TimePoint counted_until_;
};

}  // namespace tickwire
