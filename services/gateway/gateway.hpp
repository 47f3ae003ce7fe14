#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/subjects.hpp"
#include "services/gateway/limits/client_limits.hpp"
#include "services/gateway/rooms/directory.hpp"
#include "services/gateway/service.hpp"
#include "services/gateway/stats.hpp"
#include "services/tokens/verified_token.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace tickwire {

struct ClientConnection;
class QuickJoins;
class RoomCommands;
class RoomFeed;
struct FeedContext;
struct SeatGrant;

namespace v1 {
class Join;
}

/// Lets clients into rooms and fans snapshots out to them. It does no I/O: the socket layer reports what the
/// sockets do, and calls `advance` every `advance_interval`.
class Gateway final : public Service {
public:
    static constexpr Duration advance_interval = std::chrono::milliseconds{100};

    struct Options {
        /// Unique among the gateways on the bus, past and present, as is its complement, which commands use.
        std::uint64_t id = 1;
        /// How long a connection may take to send its Join, and then the room to answer.
        Duration join_timeout = std::chrono::seconds{10};
        /// A client that has been too far behind to get any snapshot for this long is closed.
        Duration stall_timeout = std::chrono::seconds{30};
        ClientLimits limits;
        /// Makes resume tokens. By default they are 16 bytes from the system's source of randomness.
        std::function<std::string()> make_token;
        /// Makes the names of rooms that are created without one. By default they are random.
        std::function<std::string()> make_room_code;
        /// If empty, anyone may join.
        VerifyToken verify_token;
        /// Empty if there is no issuer.
        FindKey find_key;
    };

    Gateway(Bus& bus, Options options);
    ~Gateway() override;

    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now) override;
    void handle_message(ConnectionId id, std::string_view message, TimePoint now) override;
    /// The code decides whether a seat is held for a resume.
    void handle_close(ConnectionId id, CloseCode code, TimePoint now) override;
    void close(ConnectionId id, const Closure& closure, TimePoint now) override;
    void close_all(const Closure& closure, TimePoint now) override;

    /// Sends the rooms the inputs and events that `handle_message` has queued. Call it after each batch of
    /// messages.
    void flush(TimePoint now);

    /// Repeats unanswered requests and enforces time limits.
    void advance(TimePoint now);

    /// Whether a simulation that is not draining has sent a heartbeat lately. Clients and hosts need one.
    [[nodiscard]] bool is_ready() const;
    [[nodiscard]] GatewayStats stats() const;
    /// The lowest rate whose frames include those of every room with a client here. Empty if it is over 250.
    [[nodiscard]] std::optional<int> common_tick_rate() const;
    /// The listed rooms, in order of game, then name.
    [[nodiscard]] std::vector<RoomListing> rooms() const;
    [[nodiscard]] const Directory& directory() const { return directory_; }
    void for_each_feed(const std::function<void(const RoomFeed&)>& visit) const;
    [[nodiscard]] RoomCommands& commands() { return *commands_; }

private:
    void handle_bundle(std::string_view payload, TimePoint now);
    void handle_join(ClientConnection& client, v1::Join& join, TimePoint now);
    /// Holds the Join back while its token's key is being fetched. False if the token can be judged now.
    bool defer_join(ClientConnection& client, const v1::Join& join, TimePoint now);
    void retry_deferred_joins(TimePoint now);
    void enter_named_room(ClientConnection& client, TimePoint now);
    void enter_granted_room(const SeatGrant& grant, TimePoint now);
    void handle_dismissal(ClientConnection& client, const Closure& closure, TimePoint now);
    /// Null if the connection is not known.
    std::unique_ptr<ClientConnection> remove_client(ConnectionId id, bool keeps_seat, TimePoint now);
    [[nodiscard]] std::optional<Closure> check_join(const v1::Join& join) const;
    [[nodiscard]] std::optional<Closure> check_timeouts(const ClientConnection& client, TimePoint now) const;
    [[nodiscard]] RoomFeed& feed_for(const RoomAddress& address);

    Options options_;
    GatewayStats counters_;
    Directory directory_;
    std::unique_ptr<FeedContext> feed_context_;
    std::unique_ptr<RoomCommands> commands_;
    std::unique_ptr<QuickJoins> quick_joins_;
    ConnectionId last_connection_ = 0;
    std::unordered_map<ConnectionId, std::unique_ptr<ClientConnection>> clients_;
    /// A feed with no clients stays until its room has acked their leaving.
    std::map<RoomAddress, std::unique_ptr<RoomFeed>> feeds_;
    std::unique_ptr<Bus::Subscription> bundles_;
};

}  // namespace tickwire
