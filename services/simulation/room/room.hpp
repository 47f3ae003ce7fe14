#pragma once

#include "proto/rules/timer_queue.hpp"
#include "services/bus/catalog_entry.hpp"
#include "services/simulation/driver/driver.hpp"
#include "services/simulation/membership/membership.hpp"
#include "services/simulation/placing/command_runner.hpp"
#include "services/simulation/room/fingerprint.hpp"
#include "services/simulation/room/fixed_step.hpp"
#include "services/simulation/room/job_queue.hpp"
#include "services/simulation/room/next_ids.hpp"
#include "services/simulation/room/room_limits.hpp"

#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tickwire {

/// One match. It passes the gateways' requests and the game's commands to its parts, runs the frames that are
/// due, and publishes the snapshots. A room with nothing to do sleeps through its frames. An exception from
/// the game closes the room, and escapes only from `restore`.
class Room {
public:
    struct Options {
        std::string name;
        Rates rates;
        std::uint64_t epoch = 1;
        NextIds ids;
        /// Empty until the room is created, unless an earlier owner has created it.
        std::optional<v1::RoomSettings> settings;
        /// The frame of the checkpoint that the room is about to be restored from, if any.
        Frame saved_frame = 0;
        std::size_t max_message_bytes = SIZE_MAX;
        RoomLimits limits;
        /// If empty, the room runs its definition's Game.
        MakeDriver make_driver;
    };

    /// The definition and the counters must outlive the room.
    Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now);
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;

    /// Only for a room that has just been made. If this throws, the room is of no further use.
    void restore(const v1::Checkpoint& checkpoint, bool was_handed_over, TimePoint now);
    /// A host has yet to confirm `restore`, and until then the room neither listens nor speaks. If the room
    /// fails meanwhile, its checkpoint could not be restored.
    [[nodiscard]] bool is_restoring() const { return host_ != nullptr && host_->is_restoring(); }
    /// Empty if the room has no game yet or has ended, or if the game saves nothing. A hosted room gives its
    /// host's latest save.
    [[nodiscard]] std::optional<v1::Checkpoint> save();
    /// Calls `Game::save`, but does not read the world.
    [[nodiscard]] Fingerprint fingerprint(TimePoint now);
    /// The stored checkpoint has the room's present fingerprint. The gateways learn the frame.
    void handle_unchanged();
    /// The durable command that has created the room, if any. See `RoomCommand.Create.is_durable`.
    [[nodiscard]] const std::optional<v1::RoomCommand>& creation() const { return commands_.creation(); }
    void handle_creation_stored(TimePoint now);
    /// In place of `restore`, for a room that starts afresh.
    void repeat_creation(const v1::RoomCommand& command, TimePoint now) {
        commands_.repeat_creation(command, now);
    }
    /// Rises when a checkpoint should soon be written: the room has been created, the seats have changed, or
    /// a host has saved.
    [[nodiscard]] std::uint64_t change_count() const {
        return membership_.roster().change_count() + membership_.reservations().change_count() + host_saves_ +
               (driver_ ? 1 : 0);
    }

    void handle(const v1::GatewayMessage& message, TimePoint now);
    /// Runs the continuation that a background job has returned.
    void finish_job(const std::function<void()>& continuation, TimePoint now);
    /// Runs an action that calls the driver, and publishes a snapshot if that has made one due.
    void drive(const std::function<void()>& action, TimePoint now);
    void advance(TimePoint now);

    // Take all these after each of the four calls above.
    [[nodiscard]] std::vector<std::string> take_messages(TimePoint now) {
        commands_.send_answers(is_open());
        return is_restoring() ? std::vector<std::string>{} : sessions_.take_messages(now);
    }
    [[nodiscard]] std::vector<GatewaySessions::Heartbeat> take_heartbeats() {
        return sessions_.take_heartbeats();
    }
    [[nodiscard]] std::vector<command::Job> take_jobs() { return jobs_.take_waiting(); }
    [[nodiscard]] std::optional<std::string> take_warning() { return publisher_.saturation().take_warning(); }
    /// The exception that has failed the room, if any.
    [[nodiscard]] std::exception_ptr take_exception() { return std::exchange(exception_, nullptr); }

    [[nodiscard]] TimePoint deadline() const;

    /// Call it after a pause, during which the room did not listen to its gateways.
    void reset_gateway_timeouts(TimePoint now) { sessions_.reset_timeouts(now); }
    /// Starts a handover. See `Lifecycle::Phase::stopping`.
    void request_stop(TimePoint now);

    /// The room has ended, and the gateways have confirmed every dismissal.
    [[nodiscard]] bool is_over() const { return lifecycle_.has_ended() && sessions_.is_settled(); }
    [[nodiscard]] const Lifecycle& lifecycle() const { return lifecycle_; }
    [[nodiscard]] const Membership& membership() const { return membership_; }
    /// Empty while the room is only a name that has been claimed.
    [[nodiscard]] const std::optional<v1::RoomSettings>& settings() const { return options_.settings; }
    /// Whether the game has accepted the room's options, and is running it.
    [[nodiscard]] bool is_open() const {
        return driver_ && !lifecycle_.has_ended() && (host_ == nullptr || host_->has_accepted_room());
    }
    /// Null unless the room is open.
    [[nodiscard]] const TextMap* metadata() const {
        return is_open() ? &driver_->state().world().metadata() : nullptr;
    }
    /// Empty unless the room is open.
    [[nodiscard]] std::optional<CatalogEntry> catalog_entry() const;
    [[nodiscard]] NextIds next_ids() const;
    [[nodiscard]] std::uint64_t epoch() const { return options_.epoch; }
    [[nodiscard]] const Players& players() const { return players_; }
    [[nodiscard]] const Publisher& publisher() const { return publisher_; }
    /// Null until the room has a game.
    [[nodiscard]] const WorldState* state() const { return driver_ ? &driver_->state() : nullptr; }
    /// Null unless the rules run in a host.
    [[nodiscard]] const HostDriver* host() const { return host_; }

private:
    /// Runs an action that may call the game, and then the game's commands. An exception fails the room.
    void guarded(const auto& action);
    [[nodiscard]] std::optional<v1::Checkpoint> save_without_world();
    [[nodiscard]] Fingerprint fingerprint_of(v1::Checkpoint without_world) const;
    /// Takes the checkpoint of the snapshot for which the host has just saved.
    void keep_host_save();
    /// Up to which frame the latest checkpoint holds, if nothing has changed since.
    [[nodiscard]] Frame saved_frame() const;
    void run_commands();
    void run_command(command::Any& command);

    void handle_request(std::uint64_t gateway, const v1::Request& request, TimePoint now);
    void enter(MemberKey key, const v1::Request::Enter& request, TimePoint now);
    void obey(MemberKey sender, const v1::RoomCommand& command, TimePoint now);
    /// Starts the game, or ends the room if the game refuses the options. A room that has settings keeps
    /// them.
    void create(const v1::RoomSettings& settings);
    void start_driver();
    void tick(Frame frame);
    void publish_if_due(TimePoint now);
    void publish(TimePoint now);
    void check_occupancy(TimePoint now);
    /// Precedes anything that reaches the game. If the room is asleep, this brings its frame up to date.
    void catch_up(TimePoint now);
    /// Whether frames would change nothing and publish nothing, until a message, a job or a timer comes.
    [[nodiscard]] bool may_sleep() const;
    [[nodiscard]] Frame next_timer() const { return timers_->next_frame().value_or(TimerQueue::max_frame); }
    void dismiss_all_if_ended();

    const GameDefinition& definition_;
    Options options_;
    SimulationStats& counters_;
    FixedStep step_;
    Lifecycle lifecycle_;
    std::exception_ptr exception_;
    JobQueue jobs_;
    /// Shared with the World, so that a timer that passes a limit throws where it is set.
    std::shared_ptr<TimerQueue> timers_ = std::make_shared<TimerQueue>();
    GatewaySessions sessions_;
    Publisher publisher_;
    Players players_;
    Membership membership_;
    CommandRunner commands_{options_.name, lifecycle_, membership_, sessions_};
    /// The game may have been called since the last snapshot.
    bool owes_snapshot_ = true;
    bool is_asleep_ = false;
    /// A hosted room's latest checkpoint, which cannot be made on demand.
    std::optional<v1::Checkpoint> host_save_;
    Fingerprint host_fingerprint_;
    std::uint64_t host_saves_ = 0;
    /// The driver, if the rules run in a host.
    HostDriver* host_ = nullptr;
    /// Null until the first member enters or a checkpoint is restored. Last, since a Game refers to its
    /// Players until it is destroyed.
    std::unique_ptr<Driver> driver_;
};

}  // namespace tickwire
