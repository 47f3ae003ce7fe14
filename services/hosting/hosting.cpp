#include "services/hosting/hosting.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"
#include "services/hosting/host.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

Hosting::Hosting(Bus& bus, Store& store, Options options, std::function<void()> reschedule)
    : bus_(bus),
      store_(store),
      options_(std::move(options)),
      reschedule_(std::move(reschedule)),
      heartbeats_(bus.subscribe(subjects::heartbeat, std::bind_front(&Hosting::handle_heartbeat, this))) {}

Hosting::~Hosting() = default;

ConnectionId Hosting::handle_open(Peer& peer, TimePoint now) {
    connections_.emplace(++last_connection_, Connection{&peer, now});
    reschedule_();
    return last_connection_;
}

void Hosting::handle_message(ConnectionId id, std::string_view message, TimePoint now) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) return;
    Connection& connection = found->second;

    const auto* parsed = arena_.parse<v1::HostMessage>(message);
    if (parsed == nullptr || parsed->body_case() == v1::HostMessage::BODY_NOT_SET) {
        close(id, {CloseCode::malformed_message, "the message is not a tickwire.v1.HostMessage with a body"},
              now);
    } else if (parsed->has_declaration() != (connection.host == nullptr)) {
        close(id,
              {CloseCode::out_of_turn,
               "a host sends one Declaration, and then only Reports, Wakes and a Drain"},
              now);
    } else if (parsed->has_wake()) {
        connection.host->handle_wake(parsed->wake(), now);
    } else if (parsed->has_queue_answer()) {
        connection.host->handle_queue_answer(parsed->queue_answer(), now);
    } else if (parsed->has_drain()) {
        connection.host->drain(now);
    } else if (parsed->has_report()) {
        connection.host->handle_report(parsed->report(), now);
    } else if (const auto refusal = declare(connection, parsed->declaration(), now)) {
        close(id, *refusal, now);
    }
    reschedule_();
}

void Hosting::handle_close(ConnectionId id, CloseCode code, TimePoint now) {
    forget(id, code == CloseCode::lost ? "its connection was lost" : "it closed its connection", now);
}

void Hosting::close(ConnectionId id, const Closure& closure, TimePoint now) {
    if (Peer* peer = forget(id, closure.reason, now)) peer->close(closure);
}

void Hosting::close_all(const Closure& closure, TimePoint now) {
    shutdown_ = closure;
    shutdown_deadline_ = now + shutdown_timeout;
    for (Host& host : hosts_) host.shut_down(now);
    advance(now);
    reschedule_();
}

void Hosting::advance(TimePoint now) {
    for (Host& host : hosts_) host.advance(now);
    if (shutdown_) {
        const std::size_t rooms = stats().rooms;
        if (rooms < std::exchange(rooms_to_hand_over_, rooms)) shutdown_deadline_ = now + shutdown_timeout;
    }
    for (auto next = connections_.begin(); next != connections_.end();) {
        const auto& [id, connection] = *next++;
        if (const auto closure = due_closure(connection, now)) close(id, *closure, now);
    }
    // A finished host's connection has just been closed.
    host_count_ -= hosts_.remove_if([this](const Host& host) {
        if (host.is_finished()) ticks_dropped_by_former_hosts_ += host.stats().ticks_dropped;
        return host.is_finished();
    });
}

TimePoint Hosting::deadline() const {
    TimePoint soonest = connections_.empty() ? TimePoint::max() : shutdown_deadline_;
    for (const Host& host : hosts_) soonest = std::min(soonest, host.deadline());
    for (const auto& [id, connection] : connections_) {
        if (connection.host == nullptr)
            soonest = std::min(soonest, connection.opened + options_.declaration_timeout);
    }
    return soonest;
}

Hosting::Stats Hosting::stats() const {
    Stats total{.hosts = hosts_.size(), .ticks_dropped = ticks_dropped_by_former_hosts_};
    for (const Host& host : hosts_) {
        const SimulationStats own = host.stats();
        total.rooms += own.rooms;
        total.players += own.players;
        total.ticks_dropped += own.ticks_dropped;
    }
    return total;
}

void Hosting::handle_heartbeat(std::string_view payload, TimePoint now) {
    const auto beat = parse<v1::Heartbeat>(payload);
    if (!beat || beat->is_host()) return;
    for (const std::string& game : beat->games()) built_in_games_[game] = now;
    for (const std::string& game : beat->offered_games()) built_in_games_[game] = now;
}

std::optional<Closure> Hosting::declare(Connection& connection, const v1::Declaration& declaration,
                                        TimePoint now) {
    auto verdict = read_declaration(declaration, options_.verify_token, connection.peer->is_local());
    if (const auto* refusal = std::get_if<Closure>(&verdict)) return *refusal;

    std::erase_if(built_in_games_,
                  [now](const auto& game) { return now - game.second > FailureDetector::dead_after; });
    if (built_in_games_.contains(declaration.game()))
        return Closure{CloseCode::invalid_name,
                       "the server has a game '" + declaration.game() + "' of its own"};
    if (++host_count_ > options_.max_hosts) {
        --host_count_;
        return Closure{CloseCode::unavailable,
                       "the server takes at most " + std::to_string(options_.max_hosts) + " hosts"};
    }
    connection.peer->trust(std::get<HostedGame>(verdict).max_message_bytes());
    connection.host = &hosts_.emplace_back(*connection.peer, std::get<HostedGame>(std::move(verdict)), bus_,
                                           store_, options_.simulation());
    if (options_.notify) options_.notify({"a host of " + declaration.game() + " has come"});
    if (options_.notify && declaration.persistent() && !options_.has_lasting_store)
        options_.notify({fleeting_saves_warning(declaration.game()), true});
    return std::nullopt;
}

std::optional<Closure> Hosting::due_closure(const Connection& connection, TimePoint now) const {
    const Host* host = connection.host;
    if (shutdown_ && (host == nullptr || host->is_finished() || now >= shutdown_deadline_)) return shutdown_;
    if (host != nullptr && host->is_finished()) return Closure{CloseCode::normal, "it has drained"};
    if (host != nullptr && host->is_accepted()) {
        if (!host->is_hung()) return std::nullopt;
        return Closure{CloseCode::timed_out,
                       "a Turn had no Report within " +
                           std::to_string(Host::answer_timeout / std::chrono::seconds{1}) + " s"};
    }
    if (now < connection.opened + options_.declaration_timeout) return std::nullopt;
    if (host == nullptr) return Closure{CloseCode::timed_out, "no Declaration came in time"};
    return Closure{CloseCode::unavailable, "the gateway cannot reach its bus"};
}

Peer* Hosting::forget(ConnectionId id, const std::string& cause, TimePoint now) {
    const auto node = connections_.extract(id);
    if (!node) return nullptr;
    if (Host* host = node.mapped().host) {
        if (options_.notify) options_.notify({"a host of " + host->game_name() + " has gone: " + cause});
        host->leave(std::string{host_gone_reason}, now);
        reschedule_();
    }
    return node.mapped().peer;
}

}  // namespace tickwire
