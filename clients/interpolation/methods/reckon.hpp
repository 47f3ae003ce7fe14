#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

namespace tickwire {

/// Dead reckoning: extrapolates `drawn`, a copy of the newest sample, to the drawn time. Angles and rotations
/// are not extrapolated.
void reckon(Record& drawn, const Sample& newest, const DrawContext& context);

/// Whether the settings move the record along its heading, even while its values stay the same.
[[nodiscard]] bool is_driven(const Record& record, const Smoothing& smoothing);

}  // namespace tickwire
