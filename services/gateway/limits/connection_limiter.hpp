#pragma once

#include "services/gateway/limits/client_address.hpp"
#include "services/gateway/limits/usage_counter.hpp"
#include "services/gateway/token_bucket.hpp"

#include <tickwire/closure.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace tickwire {

/// What a socket holds for as long as it is open, and is counted by.
struct ConnectionPermit {
    UsageCounter::Handle socket;
    ClientAddress client;
    /// Null if its address is exempt, or is not known yet because a proxy stands between.
    UsageCounter::Handle address_usage;
    /// Its address has too many. It is kept only to be told so.
    bool is_over_limit = false;
    UsageCounter::Handle websocket;
};

/// The limits on connections and addresses, which hold for the whole process. Any thread may ask.
class ConnectionLimiter {
public:
    struct PerAddress {
        std::size_t max = 0;
        /// Load tests run on loopback, with every client at one address.
        bool exempts_loopback = true;
    };

    struct Options {
        /// Past this many WebSockets, a further one is closed as `unavailable` right after its handshake.
        std::size_t max_websockets = 50'000;
        /// Sockets of any kind. A school shares one address, and each browser opens several to load a page.
        PerAddress connections{1000};
        /// In a minute.
        PerAddress new_rooms{120};
        TrustedProxies proxies;
    };

    /// For each address. Past these, a socket is not worth an explanation.
    static constexpr std::size_t max_excess_sockets = 64;
    /// Past about this many addresses, those without a socket are forgotten, with the rooms that they opened.
    static constexpr std::size_t max_tracked_addresses = 65'536;

    explicit ConnectionLimiter(Options options) : options_(std::move(options)) {}

    /// With this many open, newcomers wait in the kernel's queue.
    [[nodiscard]] std::size_t max_sockets() const { return options_.max_websockets + spare_sockets; }

    /// Empty if the socket is to be closed at once.
    [[nodiscard]] std::optional<ConnectionPermit> admit_socket(const IpAddress& peer, TimePoint now);
    /// For a socket that asks to become a WebSocket. Returns why it may not stay.
    [[nodiscard]] std::optional<Closure> admit_websocket(ConnectionPermit& permit,
                                                         std::string_view forwarded_for, TimePoint now);
    /// Counts the room, or returns why it may not be opened.
    [[nodiscard]] std::optional<Closure> admit_room(const ClientAddress& client, TimePoint now);

    [[nodiscard]] std::size_t address_count() const;

private:
    /// Beyond the limit on WebSockets, so that a full server can still refuse politely and answer its probes.
    static constexpr std::size_t spare_sockets = 1024;
    static constexpr std::size_t first_sweep = 1024;

    struct Usage {
        UsageCounter sockets;
        UsageCounter excess;
        TokenBucket new_rooms;
    };

    void count_socket(ConnectionPermit& permit, TimePoint now);
    [[nodiscard]] TokenBucket::Rate room_rate() const;
    // These two need the lock.
    [[nodiscard]] Usage& usage_of(const ClientAddress& client, TimePoint now);
    void sweep(TimePoint now);

    Options options_;
    UsageCounter websockets_;
    mutable std::mutex mutex_;
    /// Not hashed, since clients choose the keys.
    std::map<IpAddress, Usage> addresses_;
    std::size_t next_sweep_ = first_sweep;
};

}  // namespace tickwire
