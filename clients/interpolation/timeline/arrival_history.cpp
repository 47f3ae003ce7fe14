#include "clients/interpolation/timeline/arrival_history.hpp"

#include <ranges>

namespace tickwire {

void ArrivalHistory::record(Frame frame, TimePoint now) {
    if (arrivals_.size() == capacity) arrivals_.pop_front();
    arrivals_.push_back({frame, now});
}

ArrivalHistory::Lateness ArrivalHistory::lateness(Duration window, std::size_t max_count) const {
    const Arrival& newest = arrivals_.back();
    Lateness lateness;
    for (const Arrival& arrival : std::views::reverse(arrivals_)) {
        if (lateness.count == max_count || newest.time - arrival.time > window) break;
        const double value =
            rates_.frames_in(arrival.time - newest.time) - static_cast<double>(arrival.frame - newest.frame);
        // Insertion sort is fast enough for so few values, and far less WebAssembly than std::sort.
        std::size_t index = lateness.count++;
        for (; index > 0 && lateness.values[index - 1] > value; --index) {
            lateness.values[index] = lateness.values[index - 1];
        }
        lateness.values[index] = value;
    }
    return lateness;
}

}  // namespace tickwire
