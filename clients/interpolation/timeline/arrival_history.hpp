#pragma once

#include <tickwire/time.hpp>

#include <array>
#include <cstddef>
#include <deque>

namespace tickwire {

/// Measures how unevenly the last few states arrived.
class ArrivalHistory {
public:
    static constexpr std::size_t capacity = 256;

    /// In frames: how much longer states took on their way than the newest did. Negative if they were faster.
    struct Lateness {
        /// Ascending.
        std::array<double, capacity> values{};
        std::size_t count = 0;

        /// Of two neighbours the faster is the truer: a network can hold a message back, but not hurry it.
        [[nodiscard]] double quantile(double share) const {
            return values[static_cast<std::size_t>(share * static_cast<double>(count - 1))];
        }
        [[nodiscard]] double median() const { return quantile(0.5); }
    };

    explicit ArrivalHistory(Rates rates) : rates_(rates) {}

    void record(Frame frame, TimePoint now);
    void clear() { arrivals_.clear(); }

    /// Of the newest arrival, which must exist, and those within `window` of it: `most` in all.
    [[nodiscard]] Lateness lateness(Duration window, std::size_t most = capacity) const;

private:
    struct Arrival {
        Frame frame = 0;
        TimePoint time;
    };

    Rates rates_;
    std::deque<Arrival> arrivals_;
};

}  // namespace tickwire
