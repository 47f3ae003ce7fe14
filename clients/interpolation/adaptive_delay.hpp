#pragma once

#include "clients/interpolation/arrival_history.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// How many frames behind the state that has just arrived `automatic` aims to draw.
[[nodiscard]] double adaptive_delay(const ArrivalHistory& arrivals, const Smoothing& smoothing, Rates rates);

}  // namespace tickwire
