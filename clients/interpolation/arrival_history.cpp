#include "clients/interpolation/arrival_history.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace tickwire {

void ArrivalHistory::record(Frame frame, TimePoint now) {
    if (arrivals_.size() == capacity) arrivals_.pop_front();
    arrivals_.push_back({frame, now});
}

ArrivalHistory::Lateness ArrivalHistory::lateness() const {
    const Arrival& newest = arrivals_.back();
    std::array<double, capacity> storage{};
    const std::span values{storage.data(), arrivals_.size()};
    std::ranges::transform(arrivals_, values.begin(), [&](const Arrival& arrival) {
        return rates_.frames_in(arrival.time - newest.time) -
               static_cast<double>(arrival.frame - newest.frame);
    });
    std::ranges::sort(values);
    // Of two middle values the faster is the truer: a network can hold a message back, but not hurry it.
    return {.median = values[(values.size() - 1) / 2], .worst = values.back()};
}

}  // namespace tickwire
