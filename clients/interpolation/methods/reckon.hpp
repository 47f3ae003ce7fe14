#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

namespace tickwire {

/// Moves `drawn`, a copy of the newest sample, on to the moment. Angles and rotations stay as they are.
void reckon(Record& drawn, const Sample& newest, const Moment& moment);

}  // namespace tickwire
