#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

namespace tickwire {

/// Moves `drawn`, a copy of `from`, along a cubic toward the sample that follows. Its velocity at each sample
/// matches the next curve's, and no component leaves the range of the two samples. Past the newest it
/// guesses.
void follow_spline(Record& drawn, const Sample& from, const Moment& moment);

}  // namespace tickwire
