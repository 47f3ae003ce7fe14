#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

namespace tickwire {

/// Moves `drawn`, a copy of `from`, along a monotone cubic toward the next sample: the velocity is continuous
/// at each sample, and no component overshoots the two samples. Past the newest sample it extrapolates.
void follow_spline(Record& drawn, const Sample& from, const DrawContext& context);

}  // namespace tickwire
