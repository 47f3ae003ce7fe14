#include "services/gateway/limits/connection_limiter.hpp"

namespace tickwire {
namespace {

constexpr Duration room_period = std::chrono::minutes{1};

bool is_exempt(const ClientAddress& client, Admission::PerAddress limit) {
    return client.is_local && limit.exempts_loopback;
}

}  // namespace

std::optional<Ticket> Admission::admit_socket(const IpAddress& peer, TimePoint now) {
    Ticket ticket{.client = ClientAddress::of_peer(peer)};
    if (!options_.proxies.contains(peer)) count_socket(ticket, now);
    if (ticket.is_surplus && !ticket.of_address) return std::nullopt;
    return ticket;
}

std::optional<Closure> Admission::admit_websocket(Ticket& ticket, std::string_view forwarded_for,
                                                  TimePoint now) {
    if (options_.proxies.contains(ticket.client.ip)) {
        ticket.client = options_.proxies.client_behind(ticket.client.ip, forwarded_for);
        count_socket(ticket, now);
    }
    if (ticket.is_surplus) {
        return Closure{CloseCode::address_limit, ticket.client.ip.to_string() + " may have at most " +
                                                     std::to_string(options_.connections.most) +
                                                     " connections"};
    }
    // Entering before counting keeps two threads from both taking the last place.
    ticket.websocket = websockets_.enter();
    if (websockets_.count() <= options_.max_websockets) return std::nullopt;
    ticket.websocket.reset();
    return Closure{CloseCode::unavailable, "the server has too many connections"};
}

std::optional<Closure> Admission::admit_room(const ClientAddress& client, TimePoint now) {
    if (is_exempt(client, options_.new_rooms)) return std::nullopt;
    const std::scoped_lock lock{mutex_};
    if (usage_of(client, now).new_rooms.take(1, room_rate(), now)) return std::nullopt;
    return Closure{CloseCode::address_limit, client.ip.to_string() + " may open at most " +
                                                 std::to_string(options_.new_rooms.most) + " rooms a minute"};
}

std::size_t Admission::address_count() const {
    const std::scoped_lock lock{mutex_};
    return addresses_.size();
}

void Admission::count_socket(Ticket& ticket, TimePoint now) {
    if (is_exempt(ticket.client, options_.connections)) return;
    const std::scoped_lock lock{mutex_};
    const Usage& usage = usage_of(ticket.client, now);
    ticket.is_surplus = usage.sockets.count() >= options_.connections.most;
    if (!ticket.is_surplus) {
        ticket.of_address = usage.sockets.enter();
    } else if (usage.surplus.count() < max_surplus_sockets) {
        ticket.of_address = usage.surplus.enter();
    }
}

TokenBucket::Rate Admission::room_rate() const {
    return {static_cast<double>(options_.new_rooms.most) / to_seconds(room_period), room_period};
}

Admission::Usage& Admission::usage_of(const ClientAddress& client, TimePoint now) {
    if (addresses_.size() >= next_sweep_) sweep(now);
    return addresses_[client.subscriber()];
}

void Admission::sweep(TimePoint now) {
    const bool is_crowded = addresses_.size() >= max_remembered;
    std::erase_if(addresses_, [&](const auto& entry) {
        const Usage& usage = entry.second;
        return usage.sockets.count() + usage.surplus.count() == 0 &&
               (is_crowded || usage.new_rooms.is_full(room_rate(), now));
    });
    // Waiting until it has doubled keeps the cost of sweeping in proportion to the newcomers.
    next_sweep_ = std::max(first_sweep, 2 * addresses_.size());
}

}  // namespace tickwire
