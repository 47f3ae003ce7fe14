#pragma once

#include <tickwire/tickwire.h>
#include <tickwire/smoothing.hpp>

#include <vector>

namespace tickwire::capi {

// These two fail unless the settings pass their `check`.
[[nodiscard]] Smoothing from_c(const tickwire_smoothing& settings);
[[nodiscard]] std::vector<KindSmoothing> from_c(const tickwire_kind_smoothing* kinds, std::int32_t count);

[[nodiscard]] tickwire_smoothing_stats to_c(const SmoothingStats& stats);

}  // namespace tickwire::capi
