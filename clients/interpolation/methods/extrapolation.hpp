#pragma once

#include "clients/interpolation/methods/displacement.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

struct DrawContext;

/// How many samples before the newest an extrapolation may read.
inline constexpr std::size_t extrapolation_history = 3;

/// `Smoothing::max_guess`, or the method's default if that is unset.
[[nodiscard]] Duration max_guess(const Smoothing& smoothing);

/// How many frames past the newest state an extrapolation comes to rest.
[[nodiscard]] double extrapolation_horizon(const Smoothing& smoothing, Rates rates);

/// How many frames of travel to extrapolate: the overrun at first, then easing to a stop at `max_guess`.
[[nodiscard]] double extrapolated_frames(const DrawContext& context);

/// Clamps an extrapolated property to its range, so that a falling health bar stops at empty. If the `known`
/// value is outside the range, the range is widened to include it.
void keep_in_range(Record& drawn, const Record& known, const Slot& slot);

/// Moves a property of `drawn`, a copy of `newest`, by `travel`, keeping it within its range.
inline void extrapolate(Record& drawn, const Record& newest, const Slot& slot, Vec3 travel) {
    displace(drawn, slot, travel);
    if ((slot.min != -unbounded || slot.max != unbounded) && !is_turn(slot))
        keep_in_range(drawn, newest, slot);
}

}  // namespace tickwire
