#include "services/gateway/gateway.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"
#include "services/gateway/room_feed.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace tickwire {
namespace {

std::optional<Closure> refusal_of_update(const Visitor& visitor, const v1::Update& update) {
    if (!visitor.was_welcomed) return Closure{CloseCode::out_of_turn, "an Update came before the Welcome"};
    if (!update.has_inputs()) return std::nullopt;
    if (visitor.is_spectator) return Closure{CloseCode::out_of_turn, "a spectator cannot send inputs"};
    if (std::cmp_greater(update.inputs().items_size(), limits::inputs_per_message)) {
        return Closure{CloseCode::malformed_message,
                       "an Update holds at most " + std::to_string(limits::inputs_per_message) + " inputs"};
    }
    if (std::cmp_greater(update.inputs().first(), limits::integer)) {
        return Closure{CloseCode::malformed_message, "an input's number is too large"};
    }
    return std::nullopt;
}

}  // namespace

Gateway::Gateway(Bus& bus, Options options)
    : bus_(bus),
      options_(options),
      catalog_(bus.subscribe(subjects::catalog,
                             [this](std::string_view payload, TimePoint) { handle_catalog(payload); })) {
    bus_.publish(subjects::catalog_request, {});
}

Gateway::~Gateway() = default;

ConnectionId Gateway::handle_open(Peer& peer, TimePoint now) {
    const ConnectionId id = ++last_connection_;
    visitors_.emplace(id, std::make_unique<Visitor>(Visitor{.id = id, .peer = &peer, .last_progress = now}));
    return id;
}

void Gateway::handle_message(ConnectionId id, std::string_view message, TimePoint now) {
    const auto found = visitors_.find(id);
    if (found == visitors_.end()) return;
    Visitor& visitor = *found->second;
    counters_.bytes_received += message.size();

    auto parsed = parse<v1::ClientMessage>(message);
    if (parsed && parsed->has_join()) {
        handle_join(visitor, parsed->join(), now);
    } else if (!parsed || !parsed->has_update()) {
        close(id,
              {CloseCode::malformed_message, "the message is not a tickwire.v1.ClientMessage with a body"});
    } else if (const auto refusal = refusal_of_update(visitor, parsed->update())) {
        close(id, *refusal);
    } else {
        visitor.feed->handle_update(visitor, std::move(*parsed->mutable_update()), now);
    }
}

void Gateway::handle_close(ConnectionId id, TimePoint /*now*/) {
    const auto node = visitors_.extract(id);
    if (node && node.mapped()->feed != nullptr) node.mapped()->feed->remove(*node.mapped());
}

void Gateway::close(ConnectionId id, const Closure& closure) {
    const auto node = visitors_.extract(id);
    if (!node) return;
    const Visitor& visitor = *node.mapped();
    if (visitor.feed != nullptr) visitor.feed->remove(visitor);
    ++counters_.closures[closure.code];
    visitor.peer->close(closure);
}

void Gateway::close_all(const Closure& closure) {
    while (!visitors_.empty()) close(visitors_.begin()->first, closure);
}

void Gateway::advance(TimePoint now) {
    std::vector<std::pair<ConnectionId, Closure>> overdue;
    for (const auto& [id, visitor] : visitors_) {
        if (auto closure = time_limit_of(*visitor, now)) {
            overdue.emplace_back(id, *std::move(closure));
        } else if (visitor->feed != nullptr) {
            visitor->feed->knock_if_due(*visitor, now);
        }
    }
    for (const auto& [id, closure] : overdue) close(id, closure);
    std::erase_if(feeds_, [](const auto& entry) { return entry.second->is_empty(); });
}

bool Gateway::is_ready() const {
    return !games_.empty();
}

GatewayStats Gateway::stats() const {
    GatewayStats stats = counters_;
    stats.connections = visitors_.size();
    for (const auto& [address, feed] : feeds_) stats.rooms += feed->is_empty() ? 0 : 1;
    return stats;
}

void Gateway::handle_join(Visitor& visitor, const v1::Join& join, TimePoint now) {
    if (visitor.phase != Visitor::Phase::awaiting_join) {
        close(visitor.id, {CloseCode::out_of_turn, "a connection can join only once"});
    } else if (const auto refusal = refusal_of(join)) {
        close(visitor.id, *refusal);
    } else {
        visitor.is_spectator = join.spectator();
        visitor.wants_plain_states = join.plain_states();
        feed_for({join.game(), join.room().empty() ? join.game() : join.room()}).add(visitor, now);
    }
}

void Gateway::handle_catalog(std::string_view payload) {
    if (const auto catalog = parse<v1::Catalog>(payload)) {
        games_.insert(catalog->games().begin(), catalog->games().end());
    }
}

std::optional<Closure> Gateway::refusal_of(const v1::Join& join) const {
    if (join.protocol_version() != protocol_version) {
        return Closure{CloseCode::unsupported_version, "protocol version " +
                                                           std::to_string(join.protocol_version()) +
                                                           " is not supported; this server speaks version " +
                                                           std::to_string(protocol_version)};
    }
    if (!is_valid_name(join.game()))
        return Closure{CloseCode::invalid_name, std::string{"bad game name: "} + name_rule};
    if (!join.room().empty() && !is_valid_name(join.room())) {
        return Closure{CloseCode::invalid_name, std::string{"bad room name: "} + name_rule};
    }
    if (!is_ready()) return Closure{CloseCode::unavailable, "no simulation is running"};
    if (games_.contains(join.game())) return std::nullopt;
    std::string reason = "there is no game '" + join.game() + "'; this server has:";
    for (const std::string& game : games_) reason += " " + game;
    return Closure{CloseCode::unknown_game, reason};
}

std::optional<Closure> Gateway::time_limit_of(const Visitor& visitor, TimePoint now) const {
    const bool is_admitted = visitor.phase == Visitor::Phase::admitted;
    if (now - visitor.last_progress < (is_admitted ? options_.stall_timeout : options_.join_timeout)) {
        return std::nullopt;
    }
    if (visitor.phase == Visitor::Phase::awaiting_join)
        return Closure{CloseCode::timed_out, "no Join came in time"};
    if (is_admitted && visitor.needs_keyframe) {
        return Closure{CloseCode::too_slow, "the client stopped reading or acknowledging snapshots"};
    }
    return Closure{CloseCode::unavailable, "the room does not answer"};
}

RoomFeed& Gateway::feed_for(const RoomAddress& address) {
    std::unique_ptr<RoomFeed>& feed = feeds_[address];
    if (!feed) {
        const auto closer = [this](ConnectionId id, const Closure& closure) { close(id, closure); };
        feed = std::make_unique<RoomFeed>(RoomFeed::Context{bus_, options_.id, counters_, closer}, address);
    }
    return *feed;
}

}  // namespace tickwire
