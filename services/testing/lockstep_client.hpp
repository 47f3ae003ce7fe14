#pragma once

#include "clients/core/room_session.hpp"
#include "clients/core/wire/packing.hpp"
#include "services/testing/lockstep_server.hpp"

namespace tickwire {

/// A client's RoomSession, joined straight to the gateway. It stands in for the ClientCore, which would pace
/// its inputs and reconnect by clocks of its own: this gives one input for each frame, just before that
/// frame.
class LockstepClient : private Peer {
public:
    LockstepClient(LockstepServer& server, const TestJoinOptions& options);

    /// Joins, or resumes the seat. Throws a `JoinError` if the room has closed.
    void connect();
    /// Sends what is left to send, unless the connection is lost, and ends the connection.
    void hang_up(const Closure& closure);
    /// Sends the next frame's input, and all else that is waiting.
    void play_frame();

    /// Whether the latest connection has brought a state.
    [[nodiscard]] bool has_state() const { return connection_.has_state; }
    [[nodiscard]] const std::optional<Closure>& closure() const { return closure_; }
    [[nodiscard]] bool is_spectator() const { return options_.spectator; }
    [[nodiscard]] TimePoint now() const { return server_.now(); }
    /// Needs a room that has been joined, as does `view`.
    [[nodiscard]] RoomSession& session();
    [[nodiscard]] const PlayerView& view();
    [[nodiscard]] std::vector<Record>& events() { return events_; }

private:
    struct Connection {
        ConnectionId id = 0;
        InputPacker packer;
        SnapshotUnpacker unpacker;
        std::uint32_t welcomes = 0;
        std::uint64_t snapshots = 0;
        bool has_state = false;
    };

    void send(std::span<const std::string_view> parts) override;
    [[nodiscard]] bool is_backed_up() const override { return false; }
    void close(const Closure& closure) override;

    void handle(const wire::Welcome& welcome);
    void handle(wire::Snapshot& snapshot);
    /// Adds the session's events and camera, in as many messages as they take.
    void write(wire::Batch<wire::Input> inputs);

    LockstepServer& server_;
    ClientOptions options_;
    Connection connection_;
    std::optional<Closure> closure_;
    std::uint32_t resumes_ = 0;
    std::uint64_t last_input_ = 0;
    std::optional<RoomSession> session_;
    /// Made when it is first asked for after a snapshot.
    std::optional<PlayerView> view_;
    std::vector<Record> events_;
};

}  // namespace tickwire
