#include "services/gateway/gateway.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/model/detail.hpp"
#include "services/gateway/authorization.hpp"
#include "services/gateway/rooms/room_feed.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

namespace tickwire {
namespace {

Closure too_many(const char* message, std::size_t limit, const char* items) {
    return {CloseCode::malformed_message,
            std::string{message} + " holds at most " + std::to_string(limit) + " " + items};
}

std::optional<Closure> refusal_of_update(const Visitor& visitor, const v1::Update& update) {
    if (visitor.welcomes == 0) return Closure{CloseCode::out_of_turn, "an Update came before the Welcome"};
    if (visitor.join.spectator() && (update.has_inputs() || update.has_events())) {
        return Closure{CloseCode::out_of_turn, "a spectator cannot send inputs or events"};
    }
    if (std::cmp_greater(update.inputs().items_size(), limits::inputs_per_message)) {
        return too_many("an Update", limits::inputs_per_message, "inputs");
    }
    if (std::cmp_greater(update.events().items_size(), limits::events_per_message)) {
        return too_many("an Update", limits::events_per_message, "events");
    }
    const auto is_finite = [](double number) { return std::isfinite(number); };
    if (!update.camera().empty() &&
        (update.camera_size() != 2 || !std::ranges::all_of(update.camera(), is_finite)))
        return Closure{CloseCode::malformed_message, "a camera is two finite numbers"};
    if (std::cmp_greater(std::max(update.inputs().first(), update.events().first()), limits::integer)) {
        return Closure{CloseCode::malformed_message, "the number of an input or event is too large"};
    }
    return std::nullopt;
}

std::string random_token() {
    thread_local std::random_device source{"/dev/urandom"};
    std::string token(16, 0);
    std::ranges::generate(token, [] { return static_cast<char>(source()); });
    return token;
}

bool takes_any_room(const v1::Join& join) {
    return join.room().empty() && !join.spectator() && !join.has_resume();
}

}  // namespace

Gateway::Gateway(Bus& bus, Options options)
    : options_(std::move(options)),
      feed_context_(new FeedContext{{bus, directory_, options_.id},
                                    counters_,
                                    options_.limits,
                                    std::bind_front(&Gateway::handle_dismissal, this)}),
      heartbeats_(
          bus.subscribe(subjects::heartbeat, std::bind_front(&Directory::handle_heartbeat, &directory_))),
      catalogs_(bus.subscribe(subjects::catalog, [this](std::string_view payload, TimePoint) {
          directory_.handle_catalog(payload);
      })) {
    if (!options_.make_token) options_.make_token = random_token;
    bus.publish(subjects::roll_call, {});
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

    auto* parsed = feed_context_->from_clients.parse<v1::ClientMessage>(message);
    if (parsed == nullptr || (!parsed->has_join() && !parsed->has_update())) {
        close(id,
              {CloseCode::malformed_message, "the message is not a tickwire.v1.ClientMessage with a body"},
              now);
    } else if (const auto too_long = refusal_of_strings(*parsed, options_.limits.string_bytes)) {
        close(id, *too_long, now);
    } else if (parsed->has_join()) {
        handle_join(visitor, *parsed->mutable_join(), now);
    } else if (const auto refusal = refusal_of_update(visitor, parsed->update())) {
        close(id, *refusal, now);
    } else {
        visitor.feed->handle_update(visitor, *parsed->mutable_update(), now);
    }
}

void Gateway::flush(TimePoint now) {
    for (RoomFeed* feed : feed_context_->unflushed) feed->flush(now);
    feed_context_->unflushed.clear();
}

void Gateway::handle_close(ConnectionId id, CloseCode code, TimePoint now) {
    // A browser sends `going_away` for a page that is being closed, and will not be back.
    forget(id, is_temporary(code) && code != CloseCode::going_away, now);
}

void Gateway::close(ConnectionId id, const Closure& closure, TimePoint now) {
    if (const auto visitor = forget(id, is_temporary(closure.code), now)) {
        ++counters_.closures[closure.code];
        visitor->peer->close(closure);
    }
}

void Gateway::close_all(const Closure& closure, TimePoint now) {
    while (!visitors_.empty()) close(visitors_.begin()->first, closure, now);
}

void Gateway::advance(TimePoint now) {
    std::vector<std::pair<ConnectionId, Closure>> overdue;
    for (const auto& [id, visitor] : visitors_) {
        if (auto closure = time_limit_of(*visitor, now)) overdue.emplace_back(id, *std::move(closure));
    }
    for (const auto& [id, closure] : overdue) close(id, closure, now);
    directory_.advance(now);
    for (const auto& [address, feed] : feeds_) feed->advance(now);
    // No feed may be on that list when it is destroyed.
    flush(now);
    std::erase_if(feeds_, [](const auto& entry) { return entry.second->is_finished(); });
}

bool Gateway::is_ready() const {
    return directory_.is_served();
}

GatewayStats Gateway::stats() const {
    GatewayStats stats = counters_;
    stats.connections = visitors_.size();
    for (const auto& [address, feed] : feeds_) stats.rooms += feed->is_empty() ? 0 : 1;
    return stats;
}

void Gateway::handle_join(Visitor& visitor, v1::Join& join, TimePoint now) {
    if (visitor.phase != Visitor::Phase::awaiting_join) {
        close(visitor.id, {CloseCode::out_of_turn, "a connection can join only once"}, now);
    } else if (join.protocol_version() != protocol_version) {
        close(visitor.id, unsupported_version(join.protocol_version()), now);
    } else if (const auto objection = authorize(join, options_.verify_token, visitor.claims)) {
        close(visitor.id, *objection, now);
    } else if (const auto refusal = refusal_of(join)) {
        close(visitor.id, *refusal, now);
    } else {
        visitor.join = join;
        if (!join.spectator() && !join.has_resume()) visitor.token = options_.make_token();
        const RoomAddress named{join.game(), join.room().empty() ? join.game() : join.room()};
        const bool opens_room = !takes_any_room(join) && !feeds_.contains(named) && !directory_.lists(named);
        if (const auto excess = opens_room ? visitor.peer->admit_room(now) : std::nullopt)
            return close(visitor.id, *excess, now);
        feed_for(takes_any_room(join) ? directory_.choose(join.game()) : named).add(visitor, now);
    }
}

void Gateway::handle_dismissal(Visitor& visitor, const Closure& closure, TimePoint now) {
    const bool is_turned_away =
        closure.code == CloseCode::room_full || closure.code == CloseCode::room_locked;
    if (!is_turned_away || !takes_any_room(visitor.join)) {
        close(visitor.id, closure, now);
        return;
    }
    directory_.avoid(visitor.feed->address());
    visitor.feed->remove(visitor, false, now);
    feed_for(directory_.choose(visitor.join.game())).add(visitor, now);
}

std::unique_ptr<Visitor> Gateway::forget(ConnectionId id, bool keeps_seat, TimePoint now) {
    auto node = visitors_.extract(id);
    if (!node) return nullptr;
    Visitor& visitor = *node.mapped();
    // Without a Welcome the client has no token, and could not claim a seat that was held for it.
    if (visitor.feed != nullptr) visitor.feed->remove(visitor, keeps_seat && visitor.join.has_resume(), now);
    return std::move(node.mapped());
}

std::optional<Closure> Gateway::refusal_of(const v1::Join& join) const {
    if (!is_valid_name(join.game()))
        return Closure{CloseCode::invalid_name, std::string{"bad game name: "} + name_rule};
    if (!join.room().empty() && !is_valid_name(join.room())) {
        return Closure{CloseCode::invalid_name, std::string{"bad room name: "} + name_rule};
    }
    if (std::cmp_greater(join.options_size(), limits::join_options))
        return too_many("a Join", limits::join_options, "options");
    if (directory_.is_served(join.game())) return std::nullopt;
    // A gateway that has just started may not have heard yet of the game that a client was playing.
    if (!is_ready() || directory_.games().contains(join.game()) || join.has_resume())
        return Closure{CloseCode::unavailable, "no simulation or host is running this game"};
    std::string reason = "there is no game '" + join.game() + "'; this server has:";
    for (const std::string& game : directory_.games()) reason += " " + game;
    return Closure{CloseCode::unknown_game, reason};
}

std::optional<Closure> Gateway::time_limit_of(const Visitor& visitor, TimePoint now) const {
    if (now - visitor.last_progress <
        (visitor.welcomes > 0 ? options_.stall_timeout : options_.join_timeout)) {
        return std::nullopt;
    }
    if (visitor.phase == Visitor::Phase::awaiting_join)
        return Closure{CloseCode::timed_out, "no Join came in time"};
    if (visitor.phase == Visitor::Phase::admitted && visitor.needs_keyframe) {
        return Closure{CloseCode::too_slow, "the client stopped reading or acknowledging snapshots"};
    }
    return Closure{CloseCode::unavailable, "the room does not answer"};
}

RoomFeed& Gateway::feed_for(const RoomAddress& address) {
    std::unique_ptr<RoomFeed>& feed = feeds_[address];
    if (!feed) feed = std::make_unique<RoomFeed>(*feed_context_, address);
    return *feed;
}

}  // namespace tickwire
