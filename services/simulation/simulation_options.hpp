#pragma once

#include "services/simulation/checkpoint/version.hpp"
#include "services/simulation/driver/driver_options.hpp"
#include "services/simulation/matchmaking/hosted_queues.hpp"
#include "services/simulation/room/room_limits.hpp"

#include <tickwire/time.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace tickwire {

/// A line for the log. A failure is something that a game's developer or an operator should look into.
struct Notice {
    std::string text;
    bool is_failure = false;
};

/// For a persistent game on a server whose store dies with it.
[[nodiscard]] inline std::string fleeting_saves_warning(const std::string& game) {
    return "the game " + game +
           " is persistent, but its rooms will be lost when this server stops: add --data DIR";
}

struct SimulationOptions {
    /// Runs `work` on another thread, and then `done` on the simulation's thread, unless the simulation is
    /// gone by then. Neither throws. Afterwards the deadline may have moved.
    using Background = std::function<void(std::function<void()> work, std::function<void(TimePoint)> done)>;

    /// Unique among the simulations on the bus, past and present, and not 0.
    std::uint64_t id = 1;
    Rates rates;
    /// Past this, a join that would open a room is refused.
    std::size_t max_rooms = 10'000;
    /// Set where several simulations share `max_rooms`: the count of all their rooms. It must outlive them.
    std::atomic<std::size_t>* shared_room_count = nullptr;
    /// With this many saves in the store, a join that would open a new persistent room is refused.
    std::size_t max_saves = 100'000;
    RoomLimits room_limits;
    /// Off where the other simulations are threads of this process. A thread cannot die alone, so a silent
    /// peer is only slow, and keeps its rooms.
    bool replaces_silent_peers = true;
    /// Off where the store dies with the process, and checkpoints would serve nobody. Persistent rooms are
    /// saved all the same.
    bool saves_rooms = true;
    /// The newest version that is read. Tests raise it to stand for a later release, which always writes it.
    std::uint32_t checkpoint_version = tickwire::checkpoint_version;
    std::function<void(const Notice&)> notify;
    /// The lowest epoch for a room that opens when the simulation starts. The simulation adds its uptime, so
    /// that a client cannot mistake a new room for an old room that the store has forgotten. Typically the
    /// wall clock's time in microseconds.
    std::uint64_t first_epoch = 1;
    Background background;
    /// Set for a host's simulation, whose one game runs elsewhere and needs no `create`.
    MakeDriver make_driver;
    HostedQueues hosted_queues;
};

}  // namespace tickwire
