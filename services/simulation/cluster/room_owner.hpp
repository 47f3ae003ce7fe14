#pragma once

#include "services/bus/bus.hpp"
#include "services/simulation/cluster/lease.hpp"
#include "services/simulation/room/room.hpp"
#include "services/simulation/simulation_options.hpp"

namespace tickwire {

class RoomOwner;

/// What all the tenancies of a simulation share. It must outlive them.
struct RoomOwnerContext {
    Bus& bus;
    Store& store;
    const FailureDetector& detector;
    const SimulationOptions& options;
    SimulationStats& counters;
    /// The deadline has moved, outside a call of the simulation's.
    std::function<void(RoomOwner&)> reschedule;
};

/// One room's time in one simulation: claiming it, running and checkpointing it, and letting it go. The room
/// stands still and says nothing whenever another simulation might have taken it over.
class RoomOwner {
public:
    /// Starts the claim. The game must outlive this.
    RoomOwner(RoomOwnerContext& context, const GameDefinition& game, v1::Summons summons,
              std::uint64_t least_epoch, bool has_space);

    void advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const;
    /// Lets the room go after its next snapshot, for another simulation to go on from there.
    void hand_over(TimePoint now);
    /// As `Room::drive`.
    void drive(const std::function<void()>& action, TimePoint now);

    [[nodiscard]] bool is_over() const { return phase_ == Phase::over; }
    [[nodiscard]] const RoomAddress& address() const { return address_; }
    /// Null unless the room is being run.
    [[nodiscard]] const Room* room() const { return room_ ? &*room_ : nullptr; }

private:
    enum class Phase { claiming, running, releasing, over };

    void handle_claim(Lease::Claim claim, TimePoint now);
    void open(Lease::StoredRoom stored, TimePoint now);
    void handle_message(std::string_view payload, TimePoint now);
    /// Publishes what the room has to say after a call, and sees whether it has ended.
    void settle(TimePoint now);
    void start_job(command::Job job);

    [[nodiscard]] Lease::Contents contents(Lease::Contents::Intent intent);
    void release(Lease::Contents::Intent intent, TimePoint now);
    void write_lease(TimePoint now);
    void handle_written(Lease::Outcome outcome, bool is_release, TimePoint now);
    void finish(bool was_released);

    [[nodiscard]] bool may_run(TimePoint now) const;
    void publish(const v1::RoomMessage& message) const;
    void notify(const std::string& text, bool is_failure = false) const;
    /// Counts a checkpoint that was not written, and logs the first of a series.
    void complain(const std::string& cause);

    RoomOwnerContext& context_;
    const GameDefinition& game_;
    v1::Summons summons_;
    RoomAddress address_;
    std::string subject_;
    Phase phase_ = Phase::claiming;
    Lease lease_;
    /// The `FailureDetector::generation` in which the store was last asked whether the lease is held, and
    /// last said so.
    std::uint64_t asked_generation_;
    std::uint64_t confirmed_generation_;
    bool is_paused_ = false;
    TimePoint next_write_{};
    std::uint64_t seat_changes_saved_ = 0;
    bool has_complained_ = false;
    std::optional<TimePoint> hand_over_since_;
    /// What the release is to leave.
    Lease::Contents final_contents_;
    std::optional<Room> room_;
    std::unique_ptr<Bus::Subscription> inbox_;
    std::shared_ptr<bool> lifetime_ = std::make_shared<bool>();
};

}  // namespace tickwire
