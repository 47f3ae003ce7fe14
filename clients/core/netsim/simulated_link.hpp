#pragma once

#include "clients/core/netsim/delay_trace.hpp"

#include <tickwire/network.hpp>

#include <array>

namespace tickwire {

/// Computes when messages arrive over a simulated network. The caller holds the messages. Both directions
/// share the stalls and the trace, and each has its own jitter. A new link adds no delay.
class SimulatedLink {
public:
    enum class Direction { down, up };

    /// For messages sent from now on. Conditions that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set(const NetworkConditions& conditions);

    /// When the next message arrives: never before `sent`, nor before the previous message in that direction.
    [[nodiscard]] TimePoint arrival_of(TimePoint sent, Direction direction = Direction::down);

    [[nodiscard]] bool is_perfect() const;

private:
    /// The messages sent in one direction.
    struct Flow {
        std::uint64_t messages = 0;
        TimePoint last_arrival = TimePoint::min();
    };

    /// From zero to `most`, and a function of the seed, the stream and the index alone.
    [[nodiscard]] Duration random_duration(Duration most, std::uint64_t stream, std::uint64_t index) const;
    [[nodiscard]] Duration rest_of_stall(Duration time) const;

    /// Without the trace's text.
    NetworkConditions conditions_;
    std::optional<DelayTrace> trace_;
    /// When the first message was sent. Stalls and the trace count from here.
    std::optional<TimePoint> origin_;
    std::array<Flow, 2> flows_;
};

}  // namespace tickwire
