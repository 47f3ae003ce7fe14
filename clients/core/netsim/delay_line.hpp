#pragma once

#include "clients/core/netsim/simulated_link.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace tickwire {

/// The items in flight in one direction of a link, in order.
template <class Item>
class DelayLine {
public:
    /// Beyond this many items the oldest arrives early, so none is lost.
    static constexpr std::size_t capacity = 1024;

    struct Arrival {
        TimePoint time;
        Item item;
    };

    explicit DelayLine(SimulatedLink::Direction direction) : direction_(direction) {}

    void push(Item item, TimePoint now, SimulatedLink& link) {
        // `now` may be a frame's future time. A perfect link is bypassed, or it would delay later items until
        // then.
        const bool is_direct = items_.empty() && link.is_perfect();
        items_.push_back({is_direct ? now : link.arrival_of(now, direction_), std::move(item)});
    }

    [[nodiscard]] std::optional<Arrival> pop(TimePoint now) {
        if (items_.empty() || (items_.front().time > now && items_.size() <= capacity)) return std::nullopt;
        Arrival arrival{std::min(items_.front().time, now), std::move(items_.front().item)};
        items_.pop_front();
        return arrival;
    }

    /// `TimePoint::max()` if nothing is in flight.
    [[nodiscard]] TimePoint next_arrival() const {
        return items_.empty() ? TimePoint::max() : items_.front().time;
    }

    void expedite(TimePoint now) {
        for (Arrival& arrival : items_) arrival.time = std::min(arrival.time, now);
    }

    void clear() { items_.clear(); }

private:
    SimulatedLink::Direction direction_;
    std::list<Arrival> items_;
};

}  // namespace tickwire
