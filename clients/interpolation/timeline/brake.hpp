#pragma once

#include <algorithm>

namespace tickwire {

/// Slows the playhead when states stop coming. Slowing the whole picture hides a stall better than letting
/// each entity run on, and afterwards all catch up along their true paths. Places are in frames past the
/// newest state.
struct Brake {
    /// A change of pace this small is hard to see.
    static constexpr double cautious_pace = 0.85;

    /// Where the playhead stood when that state arrived.
    double start = 0;
    /// From here on it runs at the cautious pace.
    double caution = 0;
    /// It comes to rest here, easing over the last `ease` frames of the way.
    double reach = 0;
    double ease = 0;

    /// Where the playhead is when, unbraked, it would be at `place`.
    [[nodiscard]] double apply(double place) const {
        const double slow_from = std::max(start, caution);
        if (place > slow_from) place = slow_from + (place - slow_from) * cautious_pace;

        const double ease_from = std::max(start, reach - ease);
        if (place <= ease_from) return place;
        const double room = reach - ease_from;
        if (room <= 0) return ease_from;
        const double further = std::min(place - ease_from, 2 * room);
        return ease_from + further - further * further / (4 * room);
    }
};

}  // namespace tickwire
