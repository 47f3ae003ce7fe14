#include "services/gateway/limits/connection_limiter.hpp"

namespace tickwire {
namespace {

constexpr Duration room_period = std::chrono::minutes{1};

bool is_exempt(const ClientAddress& client, ConnectionLimiter::PerAddress limit) {
    return client.is_local && limit.exempts_loopback;
}

}  // namespace

std::optional<ConnectionPermit> ConnectionLimiter::admit_socket(const IpAddress& peer, TimePoint now) {
    ConnectionPermit permit{.client = ClientAddress::of_peer(peer)};
    if (!options_.proxies.contains(peer)) count_socket(permit, now);
    if (permit.is_over_limit && !permit.address_usage) return std::nullopt;
    return permit;
}

std::optional<Closure> ConnectionLimiter::admit_websocket(ConnectionPermit& permit,
                                                          std::string_view forwarded_for, TimePoint now) {
    if (options_.proxies.contains(permit.client.ip)) {
        permit.client = options_.proxies.client_behind(permit.client.ip, forwarded_for);
        count_socket(permit, now);
    }
    if (permit.is_over_limit) {
        return Closure{CloseCode::address_limit, permit.client.ip.to_string() + " may have at most " +
                                                     std::to_string(options_.connections.max) +
                                                     " connections"};
    }
    // Acquiring before checking keeps two threads from both taking the last slot.
    permit.websocket = websockets_.acquire();
    if (websockets_.count() <= options_.max_websockets) return std::nullopt;
    permit.websocket.reset();
    return Closure{CloseCode::unavailable, "the server has too many connections"};
}

UsageCounter::Handle ConnectionLimiter::admit_idle(const ConnectionPermit& permit) {
    if (websockets_.count() + idle_.count() >= options_.max_websockets + spare_sockets / 2) return nullptr;
    if (permit.address_usage) {
        const std::scoped_lock lock{mutex_};
        if (addresses_.at(permit.client.limit_key()).sockets.count() > options_.connections.max / 2)
            return nullptr;
    }
    return idle_.acquire();
}

std::optional<Closure> ConnectionLimiter::admit_room(const ClientAddress& client, TimePoint now,
                                                     bool exists) {
    if (is_exempt(client, options_.new_rooms)) return std::nullopt;
    const std::scoped_lock lock{mutex_};
    TokenBucket& bucket = usage_of(client, now).new_rooms;
    if (exists ? TokenBucket{bucket}.take(1, room_rate(), now) : bucket.take(1, room_rate(), now))
        return std::nullopt;
    return Closure{CloseCode::address_limit, client.ip.to_string() + " may open at most " +
                                                 std::to_string(options_.new_rooms.max) + " rooms a minute"};
}

std::size_t ConnectionLimiter::address_count() const {
    const std::scoped_lock lock{mutex_};
    return addresses_.size();
}

void ConnectionLimiter::count_socket(ConnectionPermit& permit, TimePoint now) {
    if (is_exempt(permit.client, options_.connections)) return;
    const std::scoped_lock lock{mutex_};
    const Usage& usage = usage_of(permit.client, now);
    permit.is_over_limit = usage.sockets.count() >= options_.connections.max;
    if (!permit.is_over_limit) {
        permit.address_usage = usage.sockets.acquire();
    } else if (usage.excess.count() < max_excess_sockets) {
        permit.address_usage = usage.excess.acquire();
    }
}

TokenBucket::Rate ConnectionLimiter::room_rate() const {
    return {static_cast<double>(options_.new_rooms.max) / to_seconds(room_period), room_period};
}

ConnectionLimiter::Usage& ConnectionLimiter::usage_of(const ClientAddress& client, TimePoint now) {
    if (addresses_.size() >= next_sweep_) sweep(now);
    return addresses_[client.limit_key()];
}

void ConnectionLimiter::sweep(TimePoint now) {
    const bool is_full = addresses_.size() >= max_tracked_addresses;
    std::erase_if(addresses_, [&](const auto& entry) {
        const Usage& usage = entry.second;
        return usage.sockets.count() + usage.excess.count() == 0 &&
               (is_full || usage.new_rooms.is_full(room_rate(), now));
    });
    // Sweeping only when the map has doubled keeps the amortized cost of a new address constant.
    next_sweep_ = std::max(first_sweep, 2 * addresses_.size());
}

}  // namespace tickwire
