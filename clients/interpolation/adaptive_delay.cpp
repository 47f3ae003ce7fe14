#include "clients/interpolation/adaptive_delay.hpp"

#include <algorithm>

namespace tickwire {

double adaptive_delay(const ArrivalHistory& arrivals, const Smoothing& smoothing, Rates rates) {
    const ArrivalHistory::Lateness lateness = arrivals.lateness(smoothing.window);
    const double wait = std::min(lateness.quantile(smoothing.quantile),
                                 lateness.median() + smoothing.max_wait * rates.send_every);
    return wait + rates.send_every - rates.frames_in(std::min(smoothing.lead, smoothing.max_guess));
}

}  // namespace tickwire
