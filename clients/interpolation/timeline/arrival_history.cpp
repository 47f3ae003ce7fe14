#include "clients/interpolation/timeline/arrival_history.hpp"

#include <ranges>

namespace tickwire {

void ArrivalHistory::record(Frame frame, TimePoint now) {
    if (arrivals_.size() == capacity) arrivals_.pop_front();
    arrivals_.push_back({frame, now});
}

ArrivalHistory::Lateness ArrivalHistory::lateness(Duration window, std::size_t most) const {
    const Arrival& newest = arrivals_.back();
    Lateness lateness;
    for (const Arrival& arrival : std::views::reverse(arrivals_)) {
        if (lateness.count == most || newest.time - arrival.time > window) break;
        const double value =
            rates_.frames_in(arrival.time - newest.time) - static_cast<double>(arrival.frame - newest.frame);
        // For so few values an insertion is quick, and it is far less code in WebAssembly than a sort.
        std::size_t place = lateness.count++;
        for (; place > 0 && lateness.values[place - 1] > value; --place) {
            lateness.values[place] = lateness.values[place - 1];
        }
        lateness.values[place] = value;
    }
    return lateness;
}

}  // namespace tickwire
