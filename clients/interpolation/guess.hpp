#pragma once

#include "clients/interpolation/displacement.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

struct Moment;
struct Sample;

/// How many samples before the newest a guess may look at.
inline constexpr std::size_t guess_history = 3;

/// The setting, or else the default of its method.
[[nodiscard]] Duration max_guess(const Smoothing& smoothing);

/// How many frames past the newest state a guess comes to rest.
[[nodiscard]] double guess_horizon(const Smoothing& smoothing, Rates rates);

/// How many frames' worth of travel to guess: the overrun at first, then easing to a stop at `max_guess`.
[[nodiscard]] double guessed_frames(const Moment& moment);

/// Moves a property of `drawn`, a copy of the newest sample, on by `travel`, within its range.
void guess(Record& drawn, const Sample& newest, const Slot& slot, Vec3 travel);

}  // namespace tickwire
