#pragma once

#include "services/bus/local_bus.hpp"
#include "services/gateway/gateway.hpp"
#include "services/simulation/driver/local_game.hpp"
#include "services/simulation/room/room.hpp"

#include <tickwire/testing.hpp>

namespace tickwire {

/// A Room and a Gateway on a bus with no delay, and a clock that moves by whole frames. It stands in for the
/// Simulation, whose leases would take time of their own, and which would destroy a closed room's world.
class LockstepServer {
public:
    LockstepServer(GameDefinition game, const TestRoomOptions& options);
    LockstepServer(const LockstepServer&) = delete;
    LockstepServer& operator=(const LockstepServer&) = delete;

    /// Carries out what the test has asked of the world, such as a kick or a lock. It also wakes a sleeping
    /// room, which would skip the next frame.
    void run_commands();
    /// Runs the commands, and finishes the background work.
    void prepare_frame();
    void run_frame();
    /// Passes messages until none is left. Then rethrows, once, the exception that has failed the room.
    void deliver();

    [[nodiscard]] std::string save();
    void restore(std::string_view saved);

    /// A token that the gateway accepts, with these claims.
    [[nodiscard]] std::string issue_token(const TextMap& claims);

    [[nodiscard]] TimePoint now() const { return TimePoint{rates().duration_of(ticks_)}; }
    [[nodiscard]] Rates rates() const { return *game_.rates; }
    [[nodiscard]] const RoomAddress& address() const { return address_; }
    [[nodiscard]] Gateway& gateway() { return gateway_; }
    [[nodiscard]] const Lifecycle& lifecycle() const { return instance_->room.lifecycle(); }
    [[nodiscard]] Game& game() { return instance_->driver->game(); }
    [[nodiscard]] World& world() { return instance_->driver->state().world(); }

private:
    /// The room in one epoch.
    struct Instance {
        Instance(LockstepServer& server, Room::Options options);

        /// The room's own, once it has a game.
        LocalGame* driver = nullptr;
        Room room;
        std::vector<command::Job> jobs;
    };

    void create(const TextMap& options);
    void advance_gateway();
    void handle_message(std::string_view payload, TimePoint now);
    void flush_room();

    GameDefinition game_;
    RoomAddress address_;
    /// Frames since the clock's zero. They start late, since the cores take that zero for long ago.
    Frame ticks_;
    TimePoint next_gateway_advance_{};
    /// A token is its index here.
    std::vector<Claims> tokens_;
    SimulationStats counters_;
    LocalBus bus_;
    Gateway gateway_;
    std::unique_ptr<Instance> instance_;
    std::unique_ptr<Bus::Subscription> inbox_;
};

}  // namespace tickwire
