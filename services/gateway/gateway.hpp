#pragma once

#include "services/bus/bus.hpp"
#include "services/gateway/peer.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>

namespace tickwire {

using ConnectionId = std::uint64_t;

struct GatewayStats {
    std::size_t connections = 0;
    /// Rooms in which this gateway has members.
    std::size_t rooms = 0;
    std::uint64_t snapshots_sent = 0;
    /// Left out for clients that had fallen behind.
    std::uint64_t snapshots_skipped = 0;
    /// Deltas, keyframes and plain states built. It does not grow with the number of clients.
    std::uint64_t snapshots_coded = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    /// Connections that the gateway ended.
    std::map<CloseCode, std::uint64_t> closures;
};

/// Lets clients into rooms and fans snapshots out to them. It does no I/O of its own: a shell reports what
/// the sockets do, and calls `advance` every `advance_interval`.
class Gateway {
public:
    static constexpr Duration advance_interval = std::chrono::milliseconds{100};

    struct Options {
        /// Unique among the gateways on the bus, past and present.
        std::uint64_t id = 1;
        /// How long a connection may take to send its Join, and then the room to answer.
        Duration join_timeout = std::chrono::seconds{10};
        /// A client that has been too far behind to get any snapshot for this long is closed.
        Duration stall_timeout = std::chrono::seconds{30};
    };

    Gateway(Bus& bus, Options options);
    ~Gateway();

    /// The peer must live until `handle_close`, or until the gateway closes it.
    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now);
    /// These two ignore a connection that the gateway has closed.
    void handle_message(ConnectionId id, std::string_view message, TimePoint now);
    void handle_close(ConnectionId id, TimePoint now);

    /// Ends a connection for a reason that only the shell can see, such as a text message.
    void close(ConnectionId id, const Closure& closure);
    void close_all(const Closure& closure);

    /// Repeats unanswered requests and enforces time limits.
    void advance(TimePoint now);

    /// Whether a simulation has been heard from, so that clients can join.
    [[nodiscard]] bool is_ready() const;
    [[nodiscard]] GatewayStats stats() const;
};

}  // namespace tickwire
