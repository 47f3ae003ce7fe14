#pragma once

#include "services/simulation/driver/driver.hpp"
#include "services/simulation/room/fixed_step.hpp"
#include "services/simulation/room/next_ids.hpp"
#include "services/simulation/room/publisher.hpp"
#include "services/simulation/room/room_limits.hpp"
#include "services/simulation/room/roster.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tickwire {

/// One match: who may be in it, and when it steps. Nothing that its Game throws leaves the room, except from
/// `restore`; it closes instead.
class Room {
public:
    static constexpr std::size_t max_jobs = 1024;

    struct Options {
        std::string name;
        Rates rates;
        std::uint64_t epoch = 1;
        NextIds ids;
        std::size_t max_message_bytes = SIZE_MAX;
        RoomLimits limits;
        /// Without it, the room runs its definition's Game.
        MakeDriver make_driver;
    };

    /// The definition and the counters must outlive the room.
    Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now);

    /// For a room that has just been made. If this throws, the room is of no further use.
    void restore(const v1::Checkpoint& checkpoint, bool was_handed_over, TimePoint now);
    /// Empty if there is nothing to go on from.
    [[nodiscard]] std::optional<v1::Checkpoint> save();

    void handle(const v1::GatewayMessage& message, TimePoint now);
    /// Runs what one of the room's jobs has returned.
    void finish_job(const std::function<void()>& then);
    /// Runs something that calls the driver, and publishes any snapshot that it has brought.
    void drive(const std::function<void()>& action, TimePoint now);
    void advance(TimePoint now);

    // To be taken after each of those four calls.
    [[nodiscard]] std::vector<std::string> take_messages(TimePoint now) {
        return sessions_.take_messages(now);
    }
    [[nodiscard]] std::vector<command::Job> take_jobs() { return std::exchange(jobs_, {}); }
    [[nodiscard]] TimePoint deadline() const { return step_.deadline(); }

    /// For when the room has not been run or listened for a while.
    void reset_gateway_timeouts(TimePoint now) { sessions_.reset_timeouts(now); }

    /// Stops right after a snapshot, so that the last checkpoint is what the clients last saw. It waits a
    /// little for the Game's background work.
    void stop_soon(TimePoint now);
    [[nodiscard]] bool has_stopped() const { return has_stopped_; }

    /// It has ended, and its members know.
    [[nodiscard]] bool is_over() const { return ending_ && sessions_.is_settled(); }
    /// What the Game threw, if that ended the room.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

    [[nodiscard]] NextIds next_ids() const;
    [[nodiscard]] const Roster& roster() const { return roster_; }
    [[nodiscard]] bool is_locked() const { return is_locked_; }
    [[nodiscard]] std::size_t capacity() const { return definition_.capacity; }

private:
    /// Does something that may call the Game, and then whatever the Game has asked for.
    void run(const auto& action);
    void carry_out_commands();
    void carry_out(command::Answer answer);
    void carry_out(const command::Send& send);
    void carry_out(const command::Kick& kick);
    void carry_out(command::Lock lock);
    void carry_out(const command::Close& close);
    void carry_out(command::Job job);

    void handle_request(std::uint64_t gateway, const v1::Request& request, TimePoint now);
    void start_driver();
    void publish_if_due(TimePoint now);
    void publish(TimePoint now);
    void close_if_deserted(TimePoint now);
    void end(const Closure& closure);

    // In room_door.cpp.
    void enter(MemberKey key, const v1::Request::Enter& request, TimePoint now);
    void resume(MemberKey key, PlayerId player, const v1::Request::Enter& request);
    void add_member(MemberKey key, const v1::Request::Enter& request);
    void welcome(MemberKey key);
    /// Of one who has been added to the roster.
    [[nodiscard]] std::optional<Closure> refusal_of_player() const;
    void leave(MemberKey key, bool keeps_seat, TimePoint now);
    void lose_gateway(std::uint64_t gateway, TimePoint now);
    void expire_seats(TimePoint now);
    void dismiss(MemberKey key, const Closure& closure);
    void unseat(PlayerId player);

    const GameDefinition& definition_;
    Options options_;
    SimulationStats& counters_;
    /// The epoch in which the game began, and the one that clients are told: that of the last rollback.
    std::uint64_t first_epoch_;
    std::uint64_t client_epoch_;
    FixedStep step_;
    Roster roster_;
    GatewaySessions sessions_;
    Publisher publisher_;
    /// Made by the first member to enter, or from a checkpoint.
    std::unique_ptr<Driver> driver_;
    std::vector<command::Job> jobs_;
    std::size_t unfinished_jobs_ = 0;
    bool is_locked_ = false;
    /// Until then, the gateways may still announce those who were here, or who summoned the room.
    std::optional<TimePoint> expects_members_until_;
    /// Set while nobody is in the room.
    std::optional<TimePoint> empty_since_;
    /// When it stops even with background work unfinished.
    std::optional<TimePoint> stop_by_;
    bool has_stopped_ = false;
    /// The Game has asked to close, with this reason. That happens with the next snapshot.
    std::optional<std::string> farewell_;
    /// What the members were told.
    std::optional<Closure> ending_;
    std::optional<std::string> failure_;
};

}  // namespace tickwire
