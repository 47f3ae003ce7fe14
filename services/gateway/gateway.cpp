#include "services/gateway/gateway.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"
#include "services/bus/quick_join.hpp"
#include "services/gateway/authorization.hpp"
#include "services/gateway/placing/quick_joins.hpp"
#include "services/gateway/placing/room_commands.hpp"
#include "services/gateway/rooms/room_code.hpp"
#include "services/gateway/rooms/room_feed.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace tickwire {
namespace {

Closure too_many(const char* message, std::size_t limit, const char* items) {
    return {CloseCode::malformed_message,
            std::string{message} + " holds at most " + std::to_string(limit) + " " + items};
}

/// The limits on size and rate apply to the unpacked message, which is what the bus and the room must handle.
std::optional<Closure> unpack_inputs(ClientConnection& client, v1::Update& update,
                                     std::size_t message_bytes) {
    if (update.packed_inputs().empty()) return std::nullopt;
    const std::optional<std::size_t> growth = client.inputs.unpack(update);
    if (!growth) return Closure{CloseCode::malformed_message, "the packed inputs are malformed, or over 128"};
    if (message_bytes + *growth > limits::client_message_bytes)
        return Closure{CloseCode::message_too_large, "an Update may unpack to at most 64 KiB"};
    return client.peer->admit_bytes(*growth);
}

std::optional<Closure> check_update(const ClientConnection& client, const v1::Update& update) {
    if (client.welcomes == 0) return Closure{CloseCode::out_of_turn, "an Update came before the Welcome"};
    if (client.join.spectator() && (update.has_inputs() || update.has_events())) {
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

Closure game_offline() {
    return {CloseCode::unavailable, "no simulation or host is running this game"};
}

Closure no_free_seat(bool lets_clients_create) {
    return {CloseCode::room_not_found,
            lets_clients_create ? "no room has a free seat"
                                : "no room has a free seat, and this game lets no client create one"};
}

bool wants_room_code(const v1::Join& join) {
    return join.room().empty() && join.has_create();
}

RoomAddress room_named_by(const v1::Join& join) {
    return {join.game(), join.room().empty() ? join.game() : join.room()};
}

std::optional<Closure> check_settings(const v1::Join& join) {
    if (wants_room_code(join) && (join.must_exist() || join.has_resume()))
        return Closure{CloseCode::malformed_message, "a room that must exist needs a name"};
    for (const auto& error : {check_room_options(to_text_map(join.create().options())),
                              check_filter(to_text_map(join.filter()))}) {
        if (error) return Closure{CloseCode::malformed_message, error->message};
    }
    return std::nullopt;
}

}  // namespace

Gateway::Gateway(Bus& bus, Options options)
    : options_(std::move(options)),
      directory_(bus),
      feed_context_(new FeedContext{{bus, directory_, options_.id},
                                    counters_,
                                    options_.limits,
                                    std::bind_front(&Gateway::handle_dismissal, this)}),
      commands_(std::make_unique<RoomCommands>(bus, directory_, ~options_.id)),
      quick_joins_(std::make_unique<QuickJoins>(bus, directory_, options_.id,
                                                std::bind_front(&Gateway::enter_granted_room, this))),
      bundles_(bus.subscribe(subjects::from_resting_rooms(options_.id),
                             std::bind_front(&Gateway::handle_bundle, this))) {
    if (!options_.make_token) options_.make_token = random_token;
    if (!options_.make_room_code) options_.make_room_code = random_room_code;
}

Gateway::~Gateway() = default;

ConnectionId Gateway::handle_open(Peer& peer, TimePoint now) {
    const ConnectionId id = ++last_connection_;
    clients_.emplace(id, std::make_unique<ClientConnection>(
                             ClientConnection{.id = id, .peer = &peer, .last_progress = now}));
    return id;
}

void Gateway::handle_message(ConnectionId id, std::string_view message, TimePoint now) {
    const auto found = clients_.find(id);
    if (found == clients_.end()) return;
    ClientConnection& client = *found->second;
    counters_.bytes_received += message.size();
    client.received_bytes.add(message.size());

    auto* parsed = feed_context_->from_clients.parse<v1::ClientMessage>(message);
    if (parsed == nullptr || (!parsed->has_join() && !parsed->has_update())) {
        close(id,
              {CloseCode::malformed_message, "the message is not a tickwire.v1.ClientMessage with a body"},
              now);
    } else if (const auto too_long = check_string_sizes(*parsed, options_.limits.string_bytes)) {
        close(id, *too_long, now);
    } else if (parsed->has_join()) {
        if (!defer_join(client, parsed->join(), now)) handle_join(client, *parsed->mutable_join(), now);
    } else if (const auto flaw = unpack_inputs(client, *parsed->mutable_update(), message.size())) {
        close(id, *flaw, now);
    } else if (const auto refusal = check_update(client, parsed->update())) {
        close(id, *refusal, now);
    } else {
        client.feed->handle_update(client, *parsed->mutable_update(), now);
    }
}

void Gateway::flush(TimePoint now) {
    for (RoomFeed* feed : feed_context_->unflushed) feed->flush(now);
    feed_context_->unflushed.clear();
    quick_joins_->flush(now);
}

void Gateway::handle_close(ConnectionId id, CloseCode code, TimePoint now) {
    const auto found = clients_.find(id);
    if (found == clients_.end()) return;
    // A browser sends `going_away` for every page that is closed, and most will not be back.
    const bool may_return =
        code == CloseCode::going_away ? found->second->join.returns() : is_temporary(code);
    remove_client(id, may_return, now);
}

void Gateway::close(ConnectionId id, const Closure& closure, TimePoint now) {
    if (const auto client = remove_client(id, is_temporary(closure.code), now)) {
        ++counters_.closures[closure.code];
        client->peer->close(closure);
    }
}

void Gateway::close_all(const Closure& closure, TimePoint now) {
    while (!clients_.empty()) close(clients_.begin()->first, closure, now);
}

void Gateway::advance(TimePoint now) {
    if (options_.find_key) retry_deferred_joins(now);
    std::vector<std::pair<ConnectionId, Closure>> overdue;
    for (const auto& [id, client] : clients_) {
        if (auto closure = check_timeouts(*client, now)) overdue.emplace_back(id, *std::move(closure));
    }
    for (const auto& [id, closure] : overdue) close(id, closure, now);
    directory_.advance(now);
    commands_->advance(now);
    quick_joins_->advance(now);
    for (const auto& [address, feed] : feeds_) feed->advance(now);
    // Empties `unflushed`, which must not point to a feed that is erased below.
    flush(now);
    std::erase_if(feeds_, [](const auto& entry) { return entry.second->is_finished(); });
}

bool Gateway::is_ready() const {
    return directory_.has_active_simulation();
}

GatewayStats Gateway::stats() const {
    GatewayStats stats = counters_;
    stats.connections = clients_.size();
    return stats;
}

std::optional<int> Gateway::common_tick_rate() const {
    constexpr int max_rate = 250;
    int rate = 1;
    for (const auto& [address, feed] : feeds_) {
        rate = std::lcm(rate, feed->tick_rate().value_or(1));
        if (rate > max_rate) return std::nullopt;
    }
    return rate;
}

std::vector<RoomListing> Gateway::rooms() const {
    std::vector<RoomListing> listings;
    for (const CatalogEntry& entry : directory_.catalog().after()) {
        if (!entry.is_unlisted) listings.push_back(entry.listing);
    }
    return listings;
}

void Gateway::for_each_feed(const std::function<void(const RoomFeed&)>& visit) const {
    for (const auto& [address, feed] : feeds_) visit(*feed);
}

void Gateway::handle_bundle(std::string_view payload, TimePoint now) {
    const auto bundle = parse<v1::Bundle>(payload);
    if (!bundle) return;
    for (const v1::Bundle::Item& item : bundle->items()) {
        if (const auto found = feeds_.find({item.game(), item.room()}); found != feeds_.end())
            found->second->handle_heartbeat(bundle->sender(), item.message(), now);
    }
    feed_context_->keepalives.flush();
}

void Gateway::handle_join(ClientConnection& client, v1::Join& join, TimePoint now) {
    if (client.phase != ClientConnection::Phase::awaiting_join) {
        close(client.id, {CloseCode::out_of_turn, "a connection can join only once"}, now);
    } else if (join.protocol_version() != protocol_version) {
        close(client.id, unsupported_version(join.protocol_version()), now);
    } else if (const auto unauthorized = authorize(join, options_.verify_token, client.claims)) {
        close(client.id, *unauthorized, now);
    } else if (const auto refusal = check_join(join)) {
        close(client.id, *refusal, now);
    } else {
        client.join = join;
        if (!join.spectator() && !join.has_resume()) client.token = options_.make_token();
        if (!directory_.lets_clients_create(join.game())) client.join.set_must_exist(true);
        client.phase = ClientConnection::Phase::awaiting_admission;
        client.last_progress = now;
        is_quick_join(join) ? quick_joins_->add(client.id, client.join, now) : enter_named_room(client, now);
    }
}

bool Gateway::defer_join(ClientConnection& client, const v1::Join& join, TimePoint now) {
    if (!options_.find_key || client.phase != ClientConnection::Phase::awaiting_join ||
        options_.find_key(join.token(), now) == KeyStatus::settled)
        return false;
    client.phase = ClientConnection::Phase::awaiting_key;
    client.join = join;
    client.last_progress = now;
    return true;
}

void Gateway::retry_deferred_joins(TimePoint now) {
    std::vector<ConnectionId> deferred;
    for (const auto& [id, client] : clients_) {
        if (client->phase == ClientConnection::Phase::awaiting_key) deferred.push_back(id);
    }
    for (const ConnectionId id : deferred) {
        ClientConnection& client = *clients_.at(id);
        const KeyStatus status = options_.find_key(client.join.token(), client.last_progress);
        if (status == KeyStatus::settled) {
            client.phase = ClientConnection::Phase::awaiting_join;
            client.last_progress = now;
            v1::Join join = std::exchange(client.join, {});
            handle_join(client, join, now);
        } else if (status == KeyStatus::unavailable || now - client.last_progress >= options_.join_timeout) {
            close(id, {CloseCode::unavailable, keys_unavailable_reason}, now);
        }
    }
}

void Gateway::enter_named_room(ClientConnection& client, TimePoint now) {
    if (wants_room_code(client.join)) {
        client.has_made_up_room = true;
        client.join.set_room(options_.make_room_code());
    }
    const RoomAddress address = room_named_by(client.join);
    const CatalogEntry* entry = directory_.catalog().find(address);
    const auto feed = feeds_.find(address);
    const bool has_feed = feed != feeds_.end();
    // Past its limit, an address is refused an unlisted room too, or it could go on guessing codes for free.
    const bool is_listed = entry != nullptr ? !entry->is_unlisted : has_feed && feed->second->is_listed();
    if (const auto excess =
            is_listed ? std::nullopt : client.peer->admit_room(entry != nullptr || has_feed, now))
        return close(client.id, *excess, now);
    // After the limit, since this too tells whether the room exists.
    if (entry == nullptr && !directory_.serves(address.game)) return close(client.id, game_offline(), now);
    feed_for(address).add(client, now);
}

void Gateway::enter_granted_room(const SeatGrant& grant, TimePoint now) {
    ClientConnection& client = *clients_.at(grant.connection);
    if (grant.room.empty())
        return close(client.id, no_free_seat(directory_.lets_clients_create(client.join.game())), now);
    // Each new filter opens a room, as each new name does.
    const bool counts = grant.opens_room && !client.join.filter().empty();
    if (const auto excess = counts ? client.peer->admit_room(false, now) : std::nullopt)
        return close(client.id, *excess, now);
    // The join timeout covers all the rooms that are tried.
    const TimePoint start = client.last_progress;
    feed_for({client.join.game(), grant.room}).add(client, now);
    client.last_progress = start;
}

void Gateway::handle_dismissal(ClientConnection& client, const Closure& closure, TimePoint now) {
    if (closure.code == CloseCode::room_exists && client.has_made_up_room) {
        std::exchange(client.feed, nullptr)->remove(client, false, now);
        client.join.clear_room();
        return enter_named_room(client, now);
    }
    const std::optional<Closure> refusal =
        is_quick_join(client.join) ? quick_joins_->pass_over(client.id, closure, client.is_refusal_final, now)
                                   : closure;
    if (refusal) return close(client.id, *refusal, now);
    std::exchange(client.feed, nullptr)->remove(client, false, now);
}

std::unique_ptr<ClientConnection> Gateway::remove_client(ConnectionId id, bool keeps_seat, TimePoint now) {
    auto node = clients_.extract(id);
    if (!node) return nullptr;
    ClientConnection& client = *node.mapped();
    quick_joins_->remove(id, now);
    // Without a Welcome the client has no token, and could not claim a seat that was held for it.
    if (client.feed != nullptr) client.feed->remove(client, keeps_seat && client.join.has_resume(), now);
    return std::move(node.mapped());
}

std::optional<Closure> Gateway::check_join(const v1::Join& join) const {
    if (!is_valid_name(join.game()))
        return Closure{CloseCode::invalid_name, std::string{"bad game name: "} + name_rule};
    if (!join.room().empty() && !is_valid_name(join.room())) {
        // A mistyped code gets one answer, whatever was typed.
        if (join.must_exist()) return no_such_room(true);
        return Closure{CloseCode::invalid_name, std::string{"bad room name: "} + name_rule};
    }
    if (std::cmp_greater(join.options_size(), limits::join_options))
        return too_many("a Join", limits::join_options, "options");
    if (!join.reservation().empty() && (join.room().empty() || join.spectator()))
        return Closure{CloseCode::malformed_message, "a reservation is for a player who names its room"};
    if (auto flaw = check_settings(join)) return flaw;
    if (wants_room_code(join) && !directory_.lets_clients_create(join.game()))
        return Closure{CloseCode::refused, "this game lets no client create a room"};
    if (directory_.serves(join.game())) return std::nullopt;
    // A host that drains takes no new rooms, but may still run this one.
    const auto running = directory_.catalog().after({join.game()});
    if (!is_quick_join(join) && !running.empty() && running.front().listing.game == join.game())
        return std::nullopt;
    // A resuming client is told to retry: a gateway that has just started may not know its game yet.
    if (!is_ready() || directory_.games().contains(join.game()) || join.has_resume()) return game_offline();
    std::string reason = "there is no game '" + join.game() + "'; this server has:";
    for (const std::string& game : directory_.games()) reason += " " + game;
    return Closure{CloseCode::unknown_game, reason};
}

std::optional<Closure> Gateway::check_timeouts(const ClientConnection& client, TimePoint now) const {
    if (now - client.last_progress < (client.welcomes > 0 ? options_.stall_timeout : options_.join_timeout)) {
        return std::nullopt;
    }
    if (client.phase == ClientConnection::Phase::awaiting_join)
        return Closure{CloseCode::timed_out, "no Join came in time"};
    if (client.phase == ClientConnection::Phase::admitted && client.needs_keyframe) {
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
