#pragma once

#include "clients/interpolation/timeline/arrival_history.hpp"
#include "clients/interpolation/timeline/brake.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// The delay that `automatic` aims for, in frames behind the state that has just arrived.
[[nodiscard]] double adaptive_delay(const ArrivalHistory& arrivals, const Smoothing& smoothing, Rates rates);

/// Whether the last few states arrived at the pace at which they were sent, and not as a backlog.
[[nodiscard]] bool is_arriving_steadily(const ArrivalHistory& arrivals, Rates rates);

/// Limits how far `automatic` runs past the newest state. `start` is the playhead's position now, in frames
/// past that state, and `steady_intervals` is `Steadiness::intervals`.
[[nodiscard]] Brake adaptive_brake(double start, double steady_intervals, const Smoothing& smoothing,
                                   Rates rates);

}  // namespace tickwire
