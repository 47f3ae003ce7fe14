#pragma once

#include "services/gateway/limits/client_address.hpp"
#include "services/gateway/limits/usage_counter.hpp"
#include "services/runtime/token_bucket.hpp"

#include <tickwire/closure.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace tickwire {

/// A socket's share of the limits, held for as long as the socket is open.
struct ConnectionPermit {
    UsageCounter::Handle socket;
    ClientAddress client;
    /// Null if the client's address is exempt, or is not known yet because the peer is a proxy.
    UsageCounter::Handle address_usage;
    /// The address has too many sockets. This socket stays open only to report that.
    bool is_over_limit = false;
    UsageCounter::Handle websocket;
};

/// Enforces the process-wide limits on connections, in total and for each address. Thread-safe.
class ConnectionLimiter {
public:
    struct PerAddress {
        std::size_t max = 0;
        /// Load tests run on loopback, with every client at one address.
        bool exempts_loopback = true;
    };

    struct Options {
        /// Past this many WebSockets, a new one is closed as `unavailable` right after its handshake.
        std::size_t max_websockets = 50'000;
        /// Sockets of any kind. A school shares one address, and each browser opens several to load a page.
        PerAddress connections{1000};
        /// Rooms opened in a minute, and those looked for in vain.
        PerAddress new_rooms{120};
        TrustedProxies proxies;
    };

    /// How many sockets over its limit an address may hold in order to be told the reason. Further sockets
    /// are closed at once.
    static constexpr std::size_t max_excess_sockets = 64;
    /// Past about this many addresses, those with no open socket are forgotten, and their room limits reset.
    static constexpr std::size_t max_tracked_addresses = 65'536;

    explicit ConnectionLimiter(Options options) : options_(std::move(options)) {}

    /// With this many sockets open, new connections wait in the kernel's accept queue.
    [[nodiscard]] std::size_t max_sockets() const { return options_.max_websockets + spare_sockets; }

    /// Empty if the socket is to be closed at once.
    [[nodiscard]] std::optional<ConnectionPermit> admit_socket(const IpAddress& peer, TimePoint now);
    /// For a socket that asks to become a WebSocket. Returns why it is refused.
    [[nodiscard]] std::optional<Closure> admit_websocket(ConnectionPermit& permit,
                                                         std::string_view forwarded_for, TimePoint now);
    /// For a socket that awaits its next HTTP request, and holds the result meanwhile. Null if the socket
    /// should not wait long, because the server or its address is short of room for players.
    [[nodiscard]] UsageCounter::Handle admit_idle(const ConnectionPermit& permit);
    /// As `Peer::admit_room`.
    [[nodiscard]] std::optional<Closure> admit_room(const ClientAddress& client, TimePoint now,
                                                    bool exists = false);

    [[nodiscard]] std::size_t address_count() const;

private:
    /// Sockets allowed beyond `max_websockets`, so that a full server can still explain its refusals and
    /// answer probes.
    static constexpr std::size_t spare_sockets = 1024;
    static constexpr std::size_t first_sweep = 1024;

    struct Usage {
        UsageCounter sockets;
        UsageCounter excess;
        TokenBucket new_rooms;
    };

    void count_socket(ConnectionPermit& permit, TimePoint now);
    [[nodiscard]] TokenBucket::Rate room_rate() const;
    // The caller of these two holds the mutex.
    [[nodiscard]] Usage& usage_of(const ClientAddress& client, TimePoint now);
    void sweep(TimePoint now);

    Options options_;
    UsageCounter websockets_;
    UsageCounter idle_;
    mutable std::mutex mutex_;
    /// Not a hash map, since clients choose the keys and could make them collide.
    std::map<IpAddress, Usage> addresses_;
    std::size_t next_sweep_ = first_sweep;
};

}  // namespace tickwire
