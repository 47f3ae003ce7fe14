#include "services/gateway/rooms/room_feed.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/member.hpp"

#include <array>
#include <vector>

namespace tickwire {
namespace {

/// While the room is silent, clients get a pong this often, so that they do not time out and reconnect.
constexpr Duration client_keepalive_interval = std::chrono::seconds{3};

MemberKey key_of(const v1::Publication::Seat& seat) {
    return {seat.gateway(), seat.connection()};
}

v1::Request request_of(const ClientConnection& client) {
    v1::Request request;
    request.set_connection(client.id);
    return request;
}

}  // namespace

RoomFeed::RoomFeed(FeedContext& context, RoomAddress address)
    : context_(context), link_(context, std::move(address), *this) {}

void RoomFeed::add(ClientConnection& client, TimePoint now) {
    clients_.emplace(client.id, &client);
    client.feed = this;
    client.last_progress = now;
    send_enter(client);
    advance(now);
}

void RoomFeed::remove(const ClientConnection& client, bool keeps_seat, TimePoint now) {
    clients_.erase(client.id);
    v1::Request request = request_of(client);
    request.mutable_leave()->set_keeps_seat(keeps_seat);
    link_.send(request);
    link_.flush(now);
}

void RoomFeed::handle_update(ClientConnection& client, v1::Update& update, TimePoint now) {
    client.window.handle_acknowledgement(update.snapshots_received(), now);
    if (update.wants_keyframe()) handle_keyframe_request(client, now);
    if (update.camera_size() == 2) client.viewer.place = {update.camera(0), update.camera(1)};
    if (update.ping() != 0) send_pong(client, update.ping());

    // An update from before the latest Welcome is dropped: the client resends its contents after that
    // Welcome.
    const bool is_current =
        client.phase == ClientConnection::Phase::admitted && update.later_welcomes() + 1 == client.welcomes;
    if (!is_current || (!update.has_inputs() && !update.has_events())) return;
    // Within one arena, swapping copies nothing.
    v1::Request& request = *google::protobuf::Arena::CreateMessage<v1::Request>(update.GetArena());
    request.set_connection(client.id);
    request.mutable_play()->mutable_inputs()->Swap(update.mutable_inputs());
    if (update.has_events()) request.mutable_play()->mutable_events()->Swap(update.mutable_events());
    if (!link_.has_unsent()) context_.unflushed.push_back(this);
    link_.send(request);
}

void RoomFeed::advance(TimePoint now) {
    link_.flush(now);
    if (!link_.is_silent(now) || is_empty()) {
        next_client_keepalive_ = now + client_keepalive_interval;
        return;
    }
    link_.request_owner(now);
    if (now < next_client_keepalive_) return;
    next_client_keepalive_ = now + client_keepalive_interval;
    for (const auto& [id, client] : clients_) {
        if (client->welcomes > 0) send_pong(*client, 0);
    }
}

void RoomFeed::handle_new_session(TimePoint now) {
    coder_.reset();
    for (const auto& [id, client] : clients_) send_enter(*client);
    if (!is_empty() && link_.is_silent(now)) link_.request_owner(now);
}

void RoomFeed::handle_reply(const v1::Reply& reply, TimePoint now) {
    const auto found = clients_.find(reply.connection());
    if (found == clients_.end()) return;
    if (reply.has_admission()) admit(*found->second, reply.admission(), now);
    if (reply.has_dismissal()) {
        const v1::Dismissal& dismissal = reply.dismissal();
        context_.dismiss(*found->second, {static_cast<CloseCode>(dismissal.code()), dismissal.reason()}, now);
    }
}

void RoomFeed::handle_room_update(v1::RoomMessage& message, TimePoint now) {
    if (!coder_) return;
    if (!events_.append(message.events(), context_.limits.event_backlog))
        link_.ask_for_events_after(events_.last());
    if (message.has_publication()) fan_out(*message.mutable_publication(), now);
}

void RoomFeed::handle_unavailable(const std::string& reason, TimePoint now) {
    // Clients that were already playing keep waiting, since a simulation may be about to start.
    std::vector<ClientConnection*> joining;
    for (const auto& [id, client] : clients_) {
        if (client->welcomes == 0) joining.push_back(client);
    }
    dismiss(joining, {CloseCode::unavailable, reason}, now);
}

void RoomFeed::handle_keyframe_request(ClientConnection& client, TimePoint now) {
    if (client.needs_keyframe) return;
    client.needs_keyframe = client.keyframe_requests.take(1, context_.limits.keyframes, now);
    if (!client.needs_keyframe) ++context_.counters.keyframe_requests_ignored;
}

void RoomFeed::send_enter(ClientConnection& client) {
    if (client.phase == ClientConnection::Phase::admitted && client.missed_events.empty())
        client.join.mutable_resume()->set_last_event(client.last_event);
    client.phase = ClientConnection::Phase::awaiting_admission;
    v1::Request request = request_of(client);
    *request.mutable_enter()->mutable_join() = client.join;
    request.mutable_enter()->set_token(client.token);
    request.mutable_enter()->set_player(client.player);
    request.mutable_enter()->mutable_claims()->insert(client.claims.begin(), client.claims.end());
    link_.send(request);
}

void RoomFeed::admit(ClientConnection& client, const v1::Admission& admission, TimePoint now) {
    const v1::Welcome& welcome = admission.welcome();
    if (!coder_) {
        const RoomInfo room = from_proto(welcome);
        if (check(room.schema) || !room.rates.is_valid()) return;
        coder_.emplace(room.schema, context_.counters);
        send_interval_ = room.rates.send_interval();
        link_.set_send_interval(send_interval_);
        events_.restart(admission.last_event());
    }
    client.phase = ClientConnection::Phase::admitted;
    client.last_progress = now;
    ++client.welcomes;
    client.player = welcome.player();
    client.token = welcome.resume_token();
    client.needs_keyframe = true;
    client.last_event = admission.last_event();
    client.missed_events = admission.missed_events();
    // Any later Enter for this client resumes its seat.
    client.join.mutable_resume()->set_epoch(welcome.epoch());
    client.join.mutable_resume()->set_last_event(welcome.last_event());
    v1::ServerMessage message;
    *message.mutable_welcome() = welcome;
    send(client, message.SerializeAsString());
}

void RoomFeed::fan_out(v1::Publication& publication, TimePoint now) {
    if (!coder_->advance(publication.state())) return;

    // The seats are sorted by gateway and connection, so one pass matches them with `clients_`.
    auto seat = publication.mutable_seats()->begin();
    const auto end = publication.mutable_seats()->end();
    std::vector<ClientConnection*> lagging;
    for (const auto& [id, client] : clients_) {
        const MemberKey key{context_.gateway_id, id};
        while (seat != end && key_of(*seat) < key) ++seat;
        const bool is_seated = seat != end && key_of(*seat) == key;
        // A publication that is older than a player's admission has no seat for it.
        if (client->phase != ClientConnection::Phase::admitted || is_seated != (client->player != 0)) {
            client->needs_keyframe = true;
        } else if (client->last_event > events_.last() || events_.covers(client->last_event)) {
            send_snapshot(*client, publication.state(), is_seated ? seat->mutable_personal() : nullptr, now);
        } else {
            lagging.push_back(client);
        }
    }
    // These clients will resume, and the room will then supply the events or say that they are lost.
    if (!lagging.empty())
        dismiss(lagging, {CloseCode::too_slow, "the client has missed too many events"}, now);
}

void RoomFeed::dismiss(const std::vector<ClientConnection*>& clients, const Closure& closure, TimePoint now) {
    for (ClientConnection* client : clients) context_.dismiss(*client, closure, now);
}

void RoomFeed::send_snapshot(ClientConnection& client, const v1::State& state, v1::Personal* personal,
                             TimePoint now) {
    // A client that gets plain states need not ack. Without acks, only a full socket makes it skip.
    const bool is_plain = client.join.plain_states();
    const bool is_paced = !is_plain || client.window.has_acknowledgements();
    if (client.peer->is_backed_up() || (is_paced && !client.window.is_open(send_interval_))) {
        client.needs_keyframe = true;
        ++context_.counters.snapshots_skipped;
        return;
    }
    if (personal != nullptr) coder_->follow(personal->avatar(), client.viewer);
    write_personal(client, personal);
    const std::string_view shared =
        is_plain ? coder_->plain(state) : coder_->snapshot_for(client.viewer, !client.needs_keyframe);
    // Protobuf merges concatenated messages, so the two parts parse as one.
    send(client, shared, personal_bytes_);
    client.needs_keyframe = false;
    client.window.handle_sent(now);
    client.last_progress = now;
    ++context_.counters.snapshots_sent;
}

void RoomFeed::write_personal(ClientConnection& client, v1::Personal* personal) {
    personal_bytes_.clear();
    personal_bytes_ += std::exchange(client.missed_events, {});
    const bool has_events = client.last_event < events_.last();
    if (has_events) {
        events_.read_after(std::exchange(client.last_event, events_.last()), client.player, personal_bytes_);
    }

    // A keyframe may be the first snapshot since a resume, when the client's last event number is out of
    // date.
    const bool sends_last_event = has_events || client.needs_keyframe;
    if (personal == nullptr && !sends_last_event) return;
    v1::Snapshot& snapshot = *personal_message_.mutable_snapshot();
    snapshot.set_last_event(sends_last_event ? client.last_event : 0);
    // Borrows `personal`, since moving it out of the publication's arena would copy it.
    snapshot.unsafe_arena_set_allocated_personal(personal);
    personal_message_.AppendToString(&personal_bytes_);
    snapshot.unsafe_arena_release_personal();
}

void RoomFeed::send_pong(const ClientConnection& client, std::uint32_t ping) {
    if (client.peer->is_backed_up()) return;
    v1::ServerMessage message;
    message.mutable_pong()->set_ping(ping);
    send(client, message.SerializeAsString());
}

void RoomFeed::send(const ClientConnection& client, std::string_view shared, std::string_view personal) {
    client.peer->send(std::array{shared, personal});
    context_.counters.bytes_sent += shared.size() + personal.size();
}

}  // namespace tickwire
