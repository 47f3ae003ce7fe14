#pragma once

#include "services/bus/bus.hpp"

#include <tickwire/game.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tickwire {

struct SimulationStats {
    std::size_t rooms = 0;
    std::size_t players = 0;
    std::uint64_t ticks = 0;
    /// Given up after a stall that was too long to catch up on.
    std::uint64_t ticks_dropped = 0;
    /// Malformed, or beyond what a player's queue holds.
    std::uint64_t inputs_refused = 0;
};

/// Runs the rooms of some games, opening each on its first join and closing it when it is empty. It does no
/// I/O of its own: a shell calls `advance` at `deadline`, which any delivery from the bus may bring forward.
class Simulation {
public:
    /// Something for the log. A failure is a room that closed because of its game.
    struct Notice {
        std::string text;
        bool is_failure = false;
    };

    struct Options {
        Rates rates;
        /// Past this, a join that would open a room is refused.
        std::size_t max_rooms = 10'000;
        std::function<void(const Notice&)> notify;
    };

    /// Throws std::invalid_argument, naming the cause, for a bad name, schema or rate.
    Simulation(Bus& bus, std::vector<GameDefinition> games, Options options);
    ~Simulation();

    void advance(TimePoint now);
    /// At most a second away. In the past until the first `advance`.
    [[nodiscard]] TimePoint deadline() const;

    [[nodiscard]] SimulationStats stats() const;
};

}  // namespace tickwire
