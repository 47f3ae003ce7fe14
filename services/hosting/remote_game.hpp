#pragma once

#include "services/hosting/declaration.hpp"
#include "services/hosting/report.hpp"
#include "services/hosting/turn_writer.hpp"
#include "services/simulation/driver/driver.hpp"

#include <deque>
#include <map>

namespace tickwire {

class RemoteGame;

/// What the rooms of one host share. It must outlive them.
struct HostLink {
    /// Does nothing once the host has gone.
    std::function<void(const v1::HostNotice&)> send;
    /// By number. Each enters and removes itself.
    std::map<std::uint64_t, RemoteGame*> rooms;
    std::uint64_t last_room = 0;
};

/// Drives a room whose game runs in a host: it sends a Turn for each snapshot, and makes the snapshot from
/// the Report that answers it.
class RemoteGame final : public Driver {
public:
    /// With this much unanswered, ticks are dropped as in any stall, so that a slow host builds up no lag.
    static constexpr Duration window = std::chrono::milliseconds{500};
    /// Of the joins and leaves that pile up meanwhile.
    static constexpr std::size_t max_turn_bytes = limits::server_message_bytes;

    /// The game, the link and the counters must outlive this.
    RemoteGame(const HostedGame& game, DriverOptions setting, HostLink& link, SimulationStats& counters);
    ~RemoteGame() override;

    // These two are to be called through the room, which then carries out what they have asked for.
    /// Throws, naming the cause, for a report that cannot be used.
    void handle_report(const v1::Report& report);
    void abandon(const std::string& reason);

    [[nodiscard]] const std::string& room_name() const { return setting_.room_name; }
    /// For how long the oldest Turn has gone unanswered.
    [[nodiscard]] Duration wait() const;

    void set_connected(PlayerId id, bool is_connected) override;
    void tick(Frame frame) override;
    [[nodiscard]] std::vector<command::Any>& commands() override { return commands_; }

    [[nodiscard]] Frame snapshot_frame() const override { return answered_.frame; }
    [[nodiscard]] bool is_snapshot_due() const override { return reported_.has_value(); }
    void take_snapshot(v1::State& state) override;
    void write_personal(PlayerId id, v1::Personal& personal) override;

    [[nodiscard]] EntityId next_id() const override { return next_id_; }
    [[nodiscard]] std::optional<v1::Checkpoint> save() const override { return std::nullopt; }
    void restore(const v1::Checkpoint& checkpoint, bool was_handed_over) override;
    void handle_failure(const std::string& cause) override { error_ = cause; }

private:
    /// How things stood when a Turn was sent, and so in the state that answers it.
    struct Moment {
        Frame frame = 0;
        std::map<PlayerId, v1::Personal> personals;
    };

    [[nodiscard]] Game& game() override { return writer_; }
    void send_calls();

    DriverOptions setting_;
    HostLink& link_;
    std::uint64_t number_;
    TurnWriter writer_;
    std::vector<command::Any> commands_;
    Frame frame_ = 0;
    Frame next_turn_ = 0;
    std::deque<Moment> unanswered_;
    Moment answered_;
    /// From a report's arrival until its snapshot.
    std::optional<ReportedState> reported_;
    EntityId next_id_;
    std::string error_;
};

}  // namespace tickwire
