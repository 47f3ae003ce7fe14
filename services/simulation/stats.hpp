#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

namespace tickwire {

struct SimulationStats {
    std::size_t rooms = 0;
    std::size_t players = 0;
    std::uint64_t ticks = 0;
    /// Dropped after a stall that was too long to catch up on.
    std::uint64_t ticks_dropped = 0;
    /// Inputs and events that were malformed, and inputs beyond what a player's queue holds.
    std::uint64_t inputs_refused = 0;

    std::uint64_t rooms_handed_over = 0;
    /// Rooms that another simulation took over while this simulation was disconnected from the bus.
    std::uint64_t rooms_lost = 0;
    /// Rooms taken over from other simulations, by what happened to the match.
    std::map<std::string, std::uint64_t> takeovers{{"continued", 0}, {"rolled_back", 0}, {"restarted", 0}};
    std::uint64_t checkpoints = 0;
    std::uint64_t checkpoint_failures = 0;
    std::uint64_t checkpoints_unreadable = 0;
};

}  // namespace tickwire
