#pragma once

#include <tickwire/time.hpp>

#include <cstddef>
#include <deque>

namespace tickwire {

/// Measures how unevenly the last few states arrived.
class ArrivalHistory {
public:
    /// In frames: how much longer states took on their way than the newest did. Negative if they were faster.
    struct Lateness {
        double median = 0;
        double worst = 0;
    };

    static constexpr std::size_t capacity = 16;

    explicit ArrivalHistory(Rates rates) : rates_(rates) {}

    void record(Frame frame, TimePoint now);
    void clear() { arrivals_.clear(); }

    /// Needs at least one arrival.
    [[nodiscard]] Lateness lateness() const;

private:
    struct Arrival {
        Frame frame = 0;
        TimePoint time;
    };

    Rates rates_;
    std::deque<Arrival> arrivals_;
};

}  // namespace tickwire
