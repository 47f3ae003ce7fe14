#pragma once

#include "clients/interpolation/displacement.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

struct Moment;
struct Sample;

/// How many samples before the newest a guess may look at.
inline constexpr std::size_t guess_history = 3;

/// What is known of how one property moves, up to one sample.
struct Habit {
    /// Per frame. It rises at once, and fades over about a second.
    double typical_speed = 0;
};

/// Fills in the habits of a sample that has just arrived, from those of the one before.
void learn(Sample& sample, Rates rates);

/// How many frames past the newest state a guess comes to rest.
[[nodiscard]] double guess_horizon(const Smoothing& smoothing, Rates rates);

/// How many frames' worth of travel to guess: the overrun at first, then easing to a stop at `max_guess`.
[[nodiscard]] double guessed_frames(const Moment& moment);

/// Moves a property of `drawn`, a copy of the newest sample, on by that many frames, within its range.
void guess(Record& drawn, const Sample& newest, const Slot& slot, double frames);

}  // namespace tickwire
