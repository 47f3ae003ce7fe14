#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/store.hpp"
#include "services/bus/subjects.hpp"
#include "services/simulation/cluster/catalog_publisher.hpp"
#include "services/simulation/cluster/failure_detector.hpp"
#include "services/simulation/cluster/handover_queue.hpp"
#include "services/simulation/room_load.hpp"
#include "services/simulation/simulation_options.hpp"
#include "services/simulation/stats.hpp"

#include <tickwire/game.hpp>

#include <map>
#include <set>
#include <vector>

namespace tickwire {

class Matcher;
class Placing;
class Room;
class RoomOwner;
struct RoomOwnerContext;
class VersionRouter;

/// Runs the rooms of some games, each from when a gateway places it here until it is empty or is handed over.
/// It does no I/O of its own: a shell calls `advance` at `deadline`. Any delivery from the bus or the store
/// may bring the deadline forward.
class Simulation {
public:
    using Options = SimulationOptions;

    /// Throws std::invalid_argument, naming the cause, for a bad name, schema or rate.
    Simulation(Bus& bus, Store& store, std::vector<GameDefinition> games, Options options);
    ~Simulation();

    /// Rooms that are due beyond `max_rooms` stay due.
    void advance(TimePoint now, std::size_t max_rooms = SIZE_MAX);
    /// At most a heartbeat away. In the past until the first `advance`.
    [[nodiscard]] TimePoint deadline() const;

    /// For the supplier of `make_driver`: runs an action that calls a room's driver. See `Room::drive`.
    void run_in_room(const RoomAddress& address, const std::function<void()>& action, TimePoint now);
    /// For the supplier of `hosted_queues`.
    [[nodiscard]] Matcher& matcher() { return *matcher_; }

    /// Takes no more rooms, and hands over the rooms that it has.
    void drain(TimePoint now);
    [[nodiscard]] bool is_drained() const { return is_draining_ && rooms_.empty(); }
    /// Once it is draining: when to stop waiting for that. Progress moves it on.
    [[nodiscard]] TimePoint drain_deadline(TimePoint now) const {
        return handovers_->give_up_time(is_connected(now));
    }

    /// Whether the simulation hears its own heartbeats on the bus. Its rooms are paused while it does not.
    [[nodiscard]] bool is_connected(TimePoint now) const { return detector_.is_connected(now); }
    /// Whether it has ever been connected.
    [[nodiscard]] bool has_connected() const { return detector_.generation() > 0; }
    [[nodiscard]] SimulationStats stats() const;
    [[nodiscard]] std::uint64_t id() const { return options_.id; }
    [[nodiscard]] bool is_draining() const { return is_draining_; }

    /// Null unless the room is being run here.
    [[nodiscard]] const Room* find_room(const RoomAddress& address) const;
    void for_each_room(const std::function<void(const RoomAddress&, const Room&, RoomLoad&)>& visit);
    /// Until then, the clock is read around each room's work, and the result added to the room's load.
    void time_rooms(std::function<TimePoint()> clock, TimePoint until);

private:
    struct Entry {
        std::unique_ptr<RoomOwner> owner;
        /// The owner's key in `schedule_`.
        TimePoint scheduled = TimePoint::max();
        /// The room is in `touched_`.
        bool is_touched = false;
        RoomLoad load;
    };

    void handle_heartbeat(std::string_view payload, TimePoint now);
    void handle_bundle(std::string_view payload, TimePoint now);
    void handle_placement(std::string_view payload, TimePoint now);
    /// Unchanged rooms write nothing, so they would not notice by themselves that their leases are gone.
    void rewrite_leases_if_lost(TimePoint now);
    void start_handovers(TimePoint now);
    void timed(const RoomOwner& owner, TimePoint now, const auto& work);
    void reschedule(RoomOwner& owner);
    void remove(const RoomAddress& address);
    void publish_heartbeat(TimePoint now);
    void publish_catalog(TimePoint now);

    Bus& bus_;
    std::vector<GameDefinition> games_;
    Options options_;
    SimulationStats counters_;
    FailureDetector detector_;
    std::unique_ptr<VersionRouter> version_router_;
    std::unique_ptr<RoomOwnerContext> context_;
    std::unique_ptr<Placing> placing_;
    std::unique_ptr<Matcher> matcher_;
    bool is_draining_ = false;
    std::optional<HandoverQueue> handovers_;
    /// The last `Store::incarnation` seen.
    std::uint64_t store_incarnation_ = 0;
    std::optional<TimePoint> start_;
    TimePoint next_heartbeat_{};
    CatalogPublisher catalog_{bus_, options_.id};
    /// The rooms that have run since the catalog was last published. No other can have changed.
    std::vector<RoomAddress> touched_;
    std::function<TimePoint()> clock_;
    TimePoint timed_until_{};
    std::map<RoomAddress, Entry> rooms_;
    std::atomic<std::size_t> own_room_count_ = 0;
    /// The rooms that count against `max_rooms`.
    std::atomic<std::size_t>& room_count_ =
        options_.shared_room_count ? *options_.shared_room_count : own_room_count_;
    /// Every room, soonest deadline first.
    std::set<std::pair<TimePoint, RoomOwner*>> schedule_;
    std::vector<std::unique_ptr<Bus::Subscription>> subscriptions_;
};

}  // namespace tickwire
