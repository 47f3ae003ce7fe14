#pragma once

#include "services/hosting/declaration.hpp"
#include "services/hosting/report_snapshots.hpp"
#include "services/hosting/save_tracker.hpp"
#include "services/hosting/turn_writer.hpp"
#include "services/simulation/driver/driver.hpp"

#include <map>

namespace tickwire {

class RemoteGame;

/// What the rooms of one host share. It must outlive them.
struct HostLink {
    /// Does nothing once the host has gone.
    std::function<void(const v1::HostNotice&)> send;
    /// Whether earlier messages are still waiting for the socket to take them.
    std::function<bool()> is_backed_up;
    /// The server is stopping, so even the rooms that cannot be saved must go elsewhere.
    bool is_closing = false;
    /// By room number. Each RemoteGame adds and removes itself.
    std::map<std::uint64_t, RemoteGame*> rooms;
    std::uint64_t last_room = 0;
    /// Of the call into the host that is under way.
    TimePoint now{};
};

/// Drives a room whose game runs in a host. For each snapshot it sends the host a Turn with the Game's calls,
/// which the host answers with a Report. If the rules have no use for any call, the snapshot needs no Turn.
class RemoteGame final : public Driver, private HostDriver {
public:
    /// Ticks are dropped while a Turn is overdue by more than this, so that a slow host builds up no lag.
    static constexpr Duration window = std::chrono::milliseconds{500};
    /// Bounds the joins and leaves that pile up while ticks are dropped.
    static constexpr std::size_t max_turn_bytes = limits::server_message_bytes;

    /// The game and the link must outlive this.
    RemoteGame(const HostedGame& game, DriverOptions options, HostLink& link);
    ~RemoteGame() override;

    // Call these three through `Simulation::run_in_room`, so that the room carries out their commands.
    /// Throws, naming the cause, for a Report that cannot be used.
    void handle_report(const v1::Report& report);
    /// The next snapshot then has a Turn, even if there is no call to make.
    void handle_wake() { is_woken_ = true; }
    /// The host has gone. A room that has a save goes on elsewhere. Any other closes, with no last snapshot.
    void abandon(const std::string& reason);

    [[nodiscard]] const std::string& room_name() const { return options_.room_name; }
    /// For how long the oldest Turn has gone unanswered.
    [[nodiscard]] Duration unanswered_time() const;

    [[nodiscard]] HostDriver* host() override { return this; }
    void attach(Players& players) override { players_ = &players; }
    [[nodiscard]] Game& game() override { return writer_; }
    [[nodiscard]] std::vector<command::Any>& commands() override { return commands_; }
    void set_cause(std::optional<Cause> cause) override { writer_.set_stamp(cause.value_or(Cause{}).stamp); }
    void handle_connection_change(const Player& player) override;

    [[nodiscard]] WorldState& state() override { return state_; }
    [[nodiscard]] Rules rules() const override { return writer_.rules(); }
    [[nodiscard]] bool is_busy() const override;

    void skip_to(Frame frame) override;
    [[nodiscard]] bool begin_frame(Frame frame) override;
    void end_frame(Players& players) override;

    [[nodiscard]] bool is_snapshot_due() const override { return snapshots_.is_due(); }
    [[nodiscard]] Frame next_snapshot() const override { return snapshots_.frame(); }
    void take_snapshot(Players& players, const std::function<void(const ChangeLog::Changes&)>& read) override;
    [[nodiscard]] bool is_in_snapshot(PlayerId player) const override {
        return snapshots_.has_player(player);
    }
    void write_progress(Players::Entry& entry, v1::Personal& personal) override {
        snapshots_.write_progress(entry.player.id, personal);
    }

    [[nodiscard]] std::optional<v1::Checkpoint> save() const override;
    void restore(const v1::Checkpoint& checkpoint, std::span<Player* const> players) override;
    void handle_failure(const std::string& cause) override { error_ = cause; }

private:
    [[nodiscard]] bool has_new_save() const override { return is_new_save_; }
    void rewind_seats(std::vector<SavedSeat>& seats) const override { saves_.rewind(seats); }
    void request_stop() override { saves_.request_stop(frame_); }
    [[nodiscard]] bool may_stop() const override;
    [[nodiscard]] bool has_accepted_room() const override { return has_reported_ || has_save_; }
    [[nodiscard]] bool is_restoring() const override { return is_restoring_; }
    [[nodiscard]] bool is_lost() const override;
    [[nodiscard]] Duration answer_time() const override { return answer_time_; }

    void refuse_options(const std::string& reason);
    void read_rules(const v1::Report& report);
    /// Sends the calls so far, and awaits their Report.
    void begin_turn(Frame frame);
    void send_turn(bool asks_for_save);
    /// Many rooms may come to a host at once, so each waits until the socket has taken the one before.
    void send_restore_if_possible();

    const HostedGame& game_;
    DriverOptions options_;
    HostLink& link_;
    std::uint64_t number_;
    /// A host rewinds by itself. This state's history serves to check the positions that players claim.
    WorldState state_;
    TurnWriter writer_;
    ReportSnapshots snapshots_;
    SaveTracker saves_;
    /// See `write_report`.
    std::vector<EntityId> ended_;
    std::vector<command::Any> commands_;
    Players* players_ = nullptr;
    Frame frame_ = 0;
    Frame next_turn_ = 0;
    /// When the oldest unanswered Turn was sent. It is known only if no other was unanswered then.
    std::optional<TimePoint> turn_sent_;
    Duration answer_time_{};
    bool has_reported_ = false;
    bool is_woken_ = false;
    bool is_restoring_ = false;
    /// The room has been saved, here or by an earlier host.
    bool has_save_ = false;
    bool is_new_save_ = false;
    bool is_abandoned_ = false;
    std::string error_;
};

}  // namespace tickwire
