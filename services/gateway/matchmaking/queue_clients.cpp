#include "services/gateway/matchmaking/queue_clients.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/gateway/matchmaking/queue_link.hpp"
#include "services/gateway/matchmaking/queue_request.hpp"
#include "services/gateway/placing/room_commands.hpp"

#include <array>
#include <utility>

namespace tickwire {
namespace {

/// Gateways count a join of a room that is not in their catalogs as a guess, so a player is held back until
/// the room is there, or for this long.
constexpr Duration max_catalog_wait = std::chrono::seconds{1};

void tell(Peer& peer, const v1::QueueNews& news) {
    const std::string text = to_json(news);
    peer.send(std::array{std::string_view{text}});
}

/// Why a match's players cannot go to their room, if they cannot.
std::optional<Closure> refusal_after(const RoomCommands::Outcome& opening) {
    // The room exists once any gateway has created it for one of the match's players.
    if (!opening.failure || opening.failure->code == CloseCode::room_exists) return std::nullopt;
    // After a failure that may pass, the client asks again, and gets the same match.
    if (is_temporary(opening.failure->code)) return opening.failure;
    return Closure{CloseCode::refused, "the match's room cannot be opened: " + opening.failure->reason};
}

}  // namespace

struct QueueClients::Client {
    enum class Phase { awaiting_request, awaiting_key, waiting, opening_room, room_is_open, told };

    void move_on(Phase next, TimePoint now) {
        phase = next;
        last_progress = now;
    }

    Peer* peer = nullptr;
    TimePoint last_progress;
    Phase phase = Phase::awaiting_request;
    v1::FindMatch wish;
    std::string room;
};

struct QueueClients::Links {
    QueueLink::Context context;
    std::map<std::string, QueueLink> by_game;
};

QueueClients::QueueClients(Bus& bus, Gateway& gateway, const Gateway::Options& options)
    : gateway_(gateway),
      verify_token_(options.verify_token),
      find_key_(options.find_key),
      links_(new Links{{bus, options.id}}),
      packets_(bus.subscribe(subjects::from_matchers(options.id),
                             std::bind_front(&QueueClients::handle_packet, this))) {}

QueueClients::~QueueClients() = default;

ConnectionId QueueClients::handle_open(Peer& peer, TimePoint now) {
    clients_.emplace(++last_connection_, std::make_unique<Client>(Client{&peer, now}));
    return last_connection_;
}

void QueueClients::handle_message(ConnectionId id, std::string_view message, TimePoint now) {
    Client* client = find(id);
    if (client == nullptr) return;
    if (client->phase != Client::Phase::awaiting_request)
        return close(id, {CloseCode::out_of_turn, "a connection asks for one match"}, now);
    auto parsed = parse_find_match(message);
    if (const auto* flaw = std::get_if<Closure>(&parsed)) return close(id, *flaw, now);
    client->wish = std::get<v1::FindMatch>(std::move(parsed));
    client->move_on(Client::Phase::awaiting_key, now);
    if (const auto refusal = enter(id, *client, now)) close(id, *refusal, now);
}

void QueueClients::handle_close(ConnectionId id, CloseCode code, TimePoint now) {
    // At once, since a player who has cancelled would otherwise be someone's no-show.
    if (forget(id, code) != nullptr) flush(now);
}

void QueueClients::close(ConnectionId id, const Closure& closure, TimePoint /*now*/) {
    if (Peer* peer = forget(id, closure.code)) peer->close(closure);
}

void QueueClients::close_all(const Closure& closure, TimePoint now) {
    while (!clients_.empty()) close(clients_.begin()->first, closure, now);
    flush(now);
}

void QueueClients::advance(TimePoint now) {
    for (auto next = clients_.begin(); next != clients_.end();) {
        const auto& [id, client] = *next++;
        if (const auto closure = attend(id, *client, now)) close(id, *closure, now);
    }
    flush(now);
    std::erase_if(links_->by_game, [](const auto& entry) { return entry.second.is_finished(); });
}

std::optional<Closure> QueueClients::attend(ConnectionId id, Client& client, TimePoint now) {
    const Duration waited = now - client.last_progress;
    if (client.phase == Client::Phase::awaiting_key) return enter(id, client, now);
    if (client.phase == Client::Phase::room_is_open &&
        (waited >= max_catalog_wait ||
         gateway_.directory().catalog().find({client.wish.game(), client.room}))) {
        v1::QueueNews news;
        news.set_room(client.room);
        tell(*client.peer, news);
        client.move_on(Client::Phase::told, now);
    } else if (waited >= timeout && client.phase != Client::Phase::opening_room) {
        if (client.phase == Client::Phase::waiting)
            return Closure{CloseCode::unavailable, "the queue does not answer"};
        return Closure{CloseCode::timed_out,
                       client.room.empty() ? "no request came in time" : "the wait is over"};
    }
    return std::nullopt;
}

std::optional<Closure> QueueClients::enter(ConnectionId id, Client& client, TimePoint now) {
    const KeyStatus key =
        find_key_ ? find_key_(client.wish.token(), client.last_progress) : KeyStatus::settled;
    if (key == KeyStatus::pending) return std::nullopt;
    if (key == KeyStatus::unavailable) return Closure{CloseCode::unavailable, keys_unavailable_reason};
    auto verdict = authorize_wait(client.wish, verify_token_);
    if (const auto* refusal = std::get_if<Closure>(&verdict)) return *refusal;

    const std::string& game = client.wish.game();
    if (const Directory& directory = gateway_.directory(); !directory.serves(game)) {
        if (client.wish.is_retry() || !gateway_.is_ready() || directory.games().contains(game))
            return Closure{CloseCode::unavailable, "no simulation or host is running this game"};
        return Closure{CloseCode::unknown_game, "there is no game '" + game + "'"};
    }
    v1::QueueRequest& request = std::get<v1::QueueRequest>(verdict);
    request.set_connection(id);
    links_->by_game.try_emplace(game, links_->context, game).first->second.enter(std::move(request), now);
    client.move_on(Client::Phase::waiting, now);
    return std::nullopt;
}

void QueueClients::handle_packet(std::string_view payload, TimePoint now) {
    const auto packet = parse<v1::QueuePacket>(payload);
    const auto link = packet ? links_->by_game.find(packet->game()) : links_->by_game.end();
    if (link == links_->by_game.end()) return;
    for (const v1::QueueReply& reply : link->second.receive(packet->parcel(), now))
        handle_reply(link->first, reply, now);
}

void QueueClients::handle_reply(const std::string& game, const v1::QueueReply& reply, TimePoint now) {
    std::vector<ConnectionId> matched;
    for (const ConnectionId id : reply.connections()) {
        Client* client = find(id);
        // A new session announces those who have their match too, and they get it again.
        if (client == nullptr || client->phase != Client::Phase::waiting) continue;
        if (reply.has_dismissal()) {
            close(id, {static_cast<CloseCode>(reply.dismissal().code()), reply.dismissal().reason()}, now);
        } else if (reply.has_match()) {
            client->room = reply.match().room();
            client->move_on(Client::Phase::opening_room, now);
            matched.push_back(id);
        } else {
            v1::QueueNews news;
            *news.mutable_progress() = reply.progress();
            if (!client->peer->is_backed_up()) tell(*client->peer, news);
            client->last_progress = now;
        }
    }
    if (!matched.empty()) open_room(game, reply.match(), std::move(matched), now);
}

void QueueClients::open_room(const std::string& game, const v1::MadeMatch& match,
                             std::vector<ConnectionId> players, TimePoint now) {
    auto done = [this, ids = std::move(players)](const RoomCommands::Outcome& outcome, TimePoint then) {
        const std::optional<Closure> refusal = refusal_after(outcome);
        for (const ConnectionId id : ids) {
            if (refusal) close(id, *refusal, then);
            if (Client* client = find(id)) client->move_on(Client::Phase::room_is_open, then);
        }
    };
    v1::RoomCommand command = match.command();
    // A latecomer's command must not lock the room again, nor bring back a seat that has been released.
    command.mutable_create()->set_must_be_new(true);
    command.mutable_create()->set_is_durable(true);
    gateway_.commands().send({game, match.room()}, std::move(command), std::move(done), now);
}

void QueueClients::flush(TimePoint now) {
    for (auto& [game, link] : links_->by_game) {
        const auto matcher = gateway_.directory().choose_placer(game, now);
        link.flush(matcher ? matcher->id : 0, now);
    }
}

Peer* QueueClients::forget(ConnectionId id, CloseCode code) {
    const auto node = clients_.extract(id);
    if (!node) return nullptr;
    const Client& client = *node.mapped();
    if (client.phase >= Client::Phase::waiting) {
        v1::QueueRequest::Leave how;
        how.set_keeps_place(is_temporary(code));
        how.set_has_match(code == CloseCode::normal && client.phase == Client::Phase::told);
        links_->by_game.at(client.wish.game()).leave(id, how);
    }
    return client.peer;
}

QueueClients::Client* QueueClients::find(ConnectionId id) {
    const auto found = clients_.find(id);
    return found == clients_.end() ? nullptr : found->second.get();
}

}  // namespace tickwire
