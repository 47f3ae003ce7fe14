#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/subjects.hpp"
#include "services/simulation/commands.hpp"
#include "services/simulation/stats.hpp"

#include <tickwire/game.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tickwire {

/// Runs the rooms of some games, opening each on its first join and closing it when it is empty. It does no
/// I/O of its own: a shell calls `advance` at `deadline`, which any delivery from the bus may bring forward.
class Simulation {
public:
    /// Something for the log. A failure is a room that closed because of its game.
    struct Notice {
        std::string text;
        bool is_failure = false;
    };

    /// Runs `work` on another thread, and then `done` on this one, unless the simulation is gone by then.
    /// Neither throws. Afterwards the deadline may have moved.
    using Background = std::function<void(std::function<void()> work, std::function<void(TimePoint)> done)>;

    struct Options {
        Rates rates;
        /// Past this, a join that would open a room is refused.
        std::size_t max_rooms = 10'000;
        std::function<void(const Notice&)> notify;
        /// Rooms count their epochs up from here. It must be above those of any earlier run, or a client that
        /// outlives a restart would take the new room for the old. The wall clock's microseconds will do.
        std::uint64_t first_epoch = 1;
        Background background;
        /// Makes resume tokens. By default they are 16 bytes from the system's source of randomness.
        std::function<std::string()> make_token;
    };

    /// Throws std::invalid_argument, naming the cause, for a bad name, schema or rate.
    Simulation(Bus& bus, std::vector<GameDefinition> games, Options options);
    ~Simulation();

    void advance(TimePoint now);
    /// At most a second away. In the past until the first `advance`.
    [[nodiscard]] TimePoint deadline() const;

    [[nodiscard]] SimulationStats stats() const;

private:
    struct OpenRoom;

    void handle_door(const GameDefinition& game, std::string_view payload, TimePoint now);
    [[nodiscard]] OpenRoom& open(const GameDefinition& game, const RoomAddress& address, TimePoint now);
    /// Publishes what the room has to say after a call, then schedules or removes it.
    void settle(OpenRoom& entry);
    void start_job(const OpenRoom& entry, command::Job job);
    void publish_catalog(TimePoint now);
    void notify(const RoomAddress& address, const std::string& text, bool is_failure = false) const;

    Bus& bus_;
    std::vector<GameDefinition> games_;
    Options options_;
    SimulationStats counters_;
    std::uint64_t next_epoch_;
    TimePoint next_catalog_{};
    std::map<RoomAddress, std::unique_ptr<OpenRoom>> rooms_;
    /// Every open room, soonest deadline first.
    std::set<std::pair<TimePoint, OpenRoom*>> schedule_;
    std::vector<std::unique_ptr<Bus::Subscription>> subscriptions_;
};

}  // namespace tickwire
