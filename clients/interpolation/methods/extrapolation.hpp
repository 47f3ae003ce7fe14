#pragma once

#include "clients/interpolation/methods/displacement.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

struct Moment;

/// How many samples before the newest a guess may look at.
inline constexpr std::size_t guess_history = 3;

/// The setting, or else the default of its method.
[[nodiscard]] Duration max_guess(const Smoothing& smoothing);

/// How many frames past the newest state a guess comes to rest.
[[nodiscard]] double guess_horizon(const Smoothing& smoothing, Rates rates);

/// How many frames' worth of travel to guess: the overrun at first, then easing to a stop at `max_guess`.
[[nodiscard]] double guessed_frames(const Moment& moment);

/// A falling health bar stops at empty.
void keep_in_range(Record& drawn, const Record& known, const Slot& slot);

/// Moves a property of `drawn`, a copy of the newest record, on by `travel`, within its range.
inline void guess(Record& drawn, const Record& newest, const Slot& slot, Vec3 travel) {
    displace(drawn, slot, travel);
    if ((slot.min != -unbounded || slot.max != unbounded) && !is_turn(slot))
        keep_in_range(drawn, newest, slot);
}

}  // namespace tickwire
