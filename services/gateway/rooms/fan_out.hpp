#pragma once

#include "services/bus/event_log.hpp"
#include "services/gateway/client_connection.hpp"
#include "services/gateway/snapshots/snapshot_coder.hpp"

#include <tickwire/room_info.hpp>

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace tickwire {

/// Sends one message, made of a part that many clients share and a part that is this client's own.
void send_to(ClientConnection& client, const std::array<std::string_view, 2>& parts, GatewayStats& counters,
             TimePoint now);

[[nodiscard]] Closure from_proto(const v1::Dismissal& dismissal);

/// Turns each of a room's publications into a snapshot for each client that is owed one. Whether a client is
/// owed one depends only on what that client may see, so neither a snapshot nor silence gives a secret away.
class FanOut {
public:
    using Clients = std::map<ConnectionId, ClientConnection*>;

    struct Outcome {
        /// A client is not at rest, and needs the next publication even if nothing changes.
        bool wants_snapshots = false;
        /// The clients whose next event is no longer in the log.
        std::vector<ClientConnection*> lagging;
        /// The clients that are too old for this game.
        std::vector<ClientConnection*> outdated;
        /// The clients that have been sent their last snapshot.
        std::vector<std::pair<ClientConnection*, Closure>> dismissed;
    };

    /// The schema must have passed `check`, and the counters must outlive this.
    FanOut(RoomInfo room, std::uint64_t gateway_id, GatewayStats& counters)
        : room_(std::move(room)), gateway_id_(gateway_id), counters_(counters) {}

    [[nodiscard]] EventLog& events() { return events_; }
    [[nodiscard]] Rates rates() const { return room_.rates; }
    /// Of the last publication, or -1.
    [[nodiscard]] Frame frame() const { return coder_ ? coder_->room().state.frame() : -1; }

    /// Returns false if the publication cannot be used, so that a whole state is needed.
    [[nodiscard]] bool advance(const v1::Publication& publication, const Clients& clients);
    /// Follows an `advance` that has succeeded. The publication must be in an arena, and is used up. A
    /// client gets its last snapshot only once the log has all the events up to the publication.
    [[nodiscard]] Outcome send(v1::Publication& publication, bool has_all_events, const Clients& clients,
                               TimePoint now);

private:
    /// `seat` is null for a spectator whom the game has granted nothing.
    void serve(ClientConnection& client, v1::Publication::Seat* seat, bool is_last, TimePoint now);
    [[nodiscard]] bool has_events_for(ClientConnection& client) const;
    void send_snapshot(ClientConnection& client, v1::Personal* personal, bool is_last, TimePoint now);
    /// Fills `personal_bytes_`.
    void write_personal(ClientConnection& client, v1::Personal* personal, bool has_events);

    RoomInfo room_;
    std::uint64_t gateway_id_;
    GatewayStats& counters_;
    EventLog events_;
    /// Made by the first whole publication.
    std::optional<SnapshotCoder> coder_;
    /// Every client was, after the last publication.
    bool is_at_rest_ = false;
    // Reused, so that serving a client allocates nothing.
    std::vector<EntityId> scratch_;
    v1::ServerMessage personal_message_;
    std::string personal_bytes_;
    SnapshotPacker packer_;
};

}  // namespace tickwire
