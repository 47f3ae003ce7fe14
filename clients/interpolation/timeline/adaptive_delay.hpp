#pragma once

#include "clients/interpolation/timeline/arrival_history.hpp"
#include "clients/interpolation/timeline/brake.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// How many frames behind the state that has just arrived `automatic` aims to draw.
[[nodiscard]] double adaptive_delay(const ArrivalHistory& arrivals, const Smoothing& smoothing, Rates rates);

/// Whether the last few states came at the pace at which they were sent, and so are no backlog.
[[nodiscard]] bool is_flowing(const ArrivalHistory& arrivals, Rates rates);

/// How far past that state it may run, given where it stands now and how steadily its entities move.
[[nodiscard]] Brake adaptive_brake(double start, double steady_intervals, const Smoothing& smoothing,
                                   Rates rates);

}  // namespace tickwire
