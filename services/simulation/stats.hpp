#pragma once

#include <cstddef>
#include <cstdint>

namespace tickwire {

struct SimulationStats {
    std::size_t rooms = 0;
    std::size_t players = 0;
    std::uint64_t ticks = 0;
    /// Given up after a stall that was too long to catch up on.
    std::uint64_t ticks_dropped = 0;
    /// Inputs and events that were malformed, and inputs beyond what a player's queue holds.
    std::uint64_t inputs_refused = 0;
};

}  // namespace tickwire
