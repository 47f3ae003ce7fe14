#pragma once

#include <tickwire/time.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace tickwire {

/// The end of a rest: the state held until the frame `held`, and the state at `next` came at `arrival`.
struct RestEnd {
    Frame held = 0;
    Frame next = 0;
    TimePoint arrival;
};

/// Measures jitter: how unevenly the latest states arrived.
class ArrivalHistory {
public:
    static constexpr std::size_t capacity = 256;

    /// How much longer each state took to arrive than the newest state did, in frames. Negative for a faster
    /// state.
    struct Lateness {
        /// Ascending.
        std::array<double, capacity> values{};
        std::size_t count = 0;

        /// Rounds down to the faster state, because a network can delay a message but cannot speed it up.
        [[nodiscard]] double quantile(double share) const {
            return values[static_cast<std::size_t>(share * static_cast<double>(count - 1))];
        }
        [[nodiscard]] double median() const { return quantile(0.5); }
    };

    explicit ArrivalHistory(Rates rates) : rates_(rates) {}

    void record(Frame frame, TimePoint now);
    void clear() { arrivals_.clear(); }

    /// Moves the arrivals, of which there must be one, forward to the end of a rest, so that they still count
    /// as recent. Returns how many frames the local clock seems to have gained on the server's meanwhile.
    double end_rest(RestEnd end);

    /// Covers the newest arrival, which must exist, and earlier arrivals within `window` of it, up to
    /// `max_count` in all.
    [[nodiscard]] Lateness lateness(Duration window, std::size_t max_count = capacity) const;

private:
    struct Arrival {
        Frame frame = 0;
        TimePoint time;
    };

    Rates rates_;
    std::vector<Arrival> arrivals_;
};

}  // namespace tickwire
