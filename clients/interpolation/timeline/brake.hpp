#pragma once

#include <algorithm>

namespace tickwire {

/// Slows the playhead when states stop arriving. Slowing the whole scene hides a stall better than
/// extrapolating each entity at full speed, and afterwards the entities catch up along their true paths.
/// Positions are in frames past the newest state.
struct Brake {
    /// As a multiple of real time. So small a change is hard to see.
    static constexpr double slow_rate = 0.85;

    /// The playhead's position when the newest state arrived.
    double start = 0;
    /// Beyond this position the playhead runs at `slow_rate`.
    double slow_at = 0;
    /// The playhead stops at this position, slowing over the last `ease` frames before it.
    double stop_at = 0;
    double ease = 0;

    /// Maps the position that the playhead would have without the brake to its actual position.
    [[nodiscard]] double apply(double position) const {
        const double slow_from = std::max(start, slow_at);
        if (position > slow_from) position = slow_from + (position - slow_from) * slow_rate;

        const double ease_from = std::max(start, stop_at - ease);
        if (position <= ease_from) return position;
        const double distance = stop_at - ease_from;
        if (distance <= 0) return ease_from;
        const double further = std::min(position - ease_from, 2 * distance);
        return ease_from + further - further * further / (4 * distance);
    }
};

}  // namespace tickwire
