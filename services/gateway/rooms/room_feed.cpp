#include "services/gateway/rooms/room_feed.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"
#include "services/gateway/snapshots/first_release.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tickwire {
namespace {

/// While the room is silent, clients get a pong this often, so that they do not time out and reconnect.
constexpr Duration client_keepalive_interval = std::chrono::seconds{3};

v1::Request request_of(const ClientConnection& client) {
    v1::Request request;
    request.set_connection(client.id);
    return request;
}

/// A client that has been admitted keeps its room alive, whatever it first asked for.
bool needs_existing_room(const ClientConnection& client) {
    return client.join.must_exist() && client.welcomes == 0;
}

}  // namespace

RoomFeed::RoomFeed(FeedContext& context, RoomAddress address)
    : context_(context), link_(context, std::move(address), *this) {}

void RoomFeed::add(ClientConnection& client, TimePoint now) {
    if (is_empty()) ++context_.counters.rooms;
    clients_.emplace(client.id, &client);
    client.feed = this;
    client.last_progress = now;
    send_enter(client);
    advance(now);
}

void RoomFeed::remove(ClientConnection& client, bool keeps_seat, TimePoint now) {
    clients_.erase(client.id);
    client.viewer = {};
    if (is_empty()) {
        --context_.counters.rooms;
        link_.set_wants_snapshots(false);
    }
    v1::Request request = request_of(client);
    request.mutable_leave()->set_keeps_seat(keeps_seat);
    request.mutable_leave()->set_keeps_reservation(client.welcomes == 0);
    link_.send(request);
    link_.flush(now);
}

void RoomFeed::handle_update(ClientConnection& client, v1::Update& update, TimePoint now) {
    client.window.handle_acknowledgement(update.snapshots_received(), now);
    if (update.wants_keyframe()) handle_keyframe_request(client, now);
    if (update.camera_size() == 2) client.viewer.set_camera({update.camera(0), update.camera(1)});
    if (update.ping() != 0) send_pong(client, update.ping(), now);
    if ((client.needs_keyframe || update.camera_size() == 2) && client.activity.is_at_rest()) {
        link_.set_wants_snapshots(true);
        context_.unflushed.push_back(this);
    }

    // An update from before the latest Welcome is dropped: the client resends its contents after that
    // Welcome.
    const bool is_current =
        client.phase == ClientConnection::Phase::admitted && update.later_welcomes() + 1 == client.welcomes;
    if (!is_current || (!update.has_inputs() && !update.has_events() && !update.leaves())) return;
    // Within one arena, swapping copies nothing.
    v1::Request& request = *google::protobuf::Arena::CreateMessage<v1::Request>(update.GetArena());
    request.set_connection(client.id);
    request.mutable_play()->mutable_inputs()->Swap(update.mutable_inputs());
    if (update.has_events()) request.mutable_play()->mutable_events()->Swap(update.mutable_events());
    request.mutable_play()->set_leaves(update.leaves());
    if (!link_.has_unsent()) context_.unflushed.push_back(this);
    link_.send(request);
}

void RoomFeed::advance(TimePoint now) {
    link_.flush(now);
    const bool is_silent = link_.is_silent(now) && !is_empty();
    if (is_silent) request_owner(now);
    for (const auto& [id, client] : clients_) {
        const bool gets_no_snapshots = client->welcomes > 0 && (is_silent || client->activity.is_at_rest());
        if (gets_no_snapshots && now - client->last_sent >= client_keepalive_interval)
            send_pong(*client, 0, now);
    }
}

void RoomFeed::handle_new_session(TimePoint now) {
    for (const auto& [id, client] : clients_) client->viewer.forget_chunks();
    fan_out_.reset();
    for (const auto& [id, client] : clients_) send_enter(*client);
    if (!is_empty() && link_.is_silent(now)) request_owner(now);
}

void RoomFeed::handle_reply(const v1::Reply& reply, TimePoint now) {
    if (reply.has_last_message()) {
        ScratchArena arena;
        if (auto* message = arena.parse<v1::RoomMessage>(reply.last_message()))
            handle_room_update(*message, now);
        return;
    }
    const auto found = clients_.find(reply.connection());
    if (found == clients_.end()) return;
    if (reply.has_admission()) admit(*found->second, reply.admission(), now);
    if (!reply.has_dismissal()) return;
    found->second->is_refusal_final = reply.dismissal().is_final();
    context_.dismiss(*found->second, from_proto(reply.dismissal()), now);
}

void RoomFeed::handle_room_update(v1::RoomMessage& message, TimePoint now) {
    if (!fan_out_) return;
    EventLog& events = fan_out_->events();
    const std::uint64_t last_event = events.last();
    const bool has_all_events = events.append(message.events(), context_.limits.event_backlog);
    if (!has_all_events) link_.ask_for_events_after(events.last());
    // Events reach a client only with a snapshot.
    if (events.last() != last_event && !message.has_publication()) link_.set_wants_snapshots(true);
    if (message.has_publication()) publish(*message.mutable_publication(), has_all_events, now);
    if (message.has_rest()) handle_rest(message.rest(), now);
}

void RoomFeed::handle_refusal(const Closure& closure, TimePoint now) {
    // Clients that were already playing keep waiting, since a simulation may be about to start.
    std::vector<ClientConnection*> joining;
    for (const auto& [id, client] : clients_) {
        if (client->welcomes == 0) joining.push_back(client);
    }
    dismiss(joining, closure, now);
}

void RoomFeed::handle_not_found(TimePoint asked_at, TimePoint now) {
    std::vector<ClientConnection*> waiting;
    for (const auto& [id, client] : clients_) {
        if (needs_existing_room(*client) && client->last_progress <= asked_at) waiting.push_back(client);
    }
    const Closure missing = no_such_room(context_.directory.lets_clients_create(address().game));
    for (ClientConnection* client : waiting) {
        const bool has_lost_seat = client->join.has_resume() && !client->join.spectator();
        context_.dismiss(*client, has_lost_seat ? expired_seat() : missing, now);
    }
}

void RoomFeed::request_owner(TimePoint now) {
    link_.request_owner(now, std::ranges::all_of(clients_, [](const auto& entry) {
                            return needs_existing_room(*entry.second);
                        }));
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
    request.mutable_enter()->set_must_be_new(client.has_made_up_room && client.welcomes == 0);
    if (client.welcomes > 0) *request.mutable_enter()->mutable_settings() = settings_.value();
    request.mutable_enter()->mutable_claims()->insert(client.claims.begin(), client.claims.end());
    link_.send(request);
}

void RoomFeed::admit(ClientConnection& client, const v1::Admission& admission, TimePoint now) {
    const v1::Welcome& welcome = admission.welcome();
    if (!fan_out_) {
        const RoomInfo room = from_proto(welcome);
        if (check(room.schema) || !room.rates.is_valid()) return;
        // The viewers' cells are those of the previous owner's grid.
        if (std::exchange(view_, room.schema.view) != room.schema.view) {
            for (const auto& [id, other] : clients_) other->viewer = {};
        }
        fan_out_.emplace(room, context_.gateway_id, context_.counters);
        fan_out_->events().restart(admission.last_event());
        link_.set_send_interval(room.rates.send_interval());
    }
    settings_ = admission.settings();
    client.phase = ClientConnection::Phase::admitted;
    client.last_progress = now;
    ++client.welcomes;
    client.player = welcome.player();
    client.token = welcome.resume_token();
    client.needs_keyframe = true;
    client.event_cursor = admission.last_event();
    client.last_event = admission.event_count();
    client.missed_events = admission.missed_events();
    // Any later Enter for this client resumes its seat.
    client.join.mutable_resume()->set_epoch(welcome.epoch());
    client.join.mutable_resume()->set_last_event(welcome.last_event());
    client.join.mutable_resume()->set_takeovers(welcome.takeovers());
    v1::ServerMessage message;
    *message.mutable_welcome() = welcome;
    send_to(client, {message.SerializeAsString()}, context_.counters, now);
    link_.set_wants_snapshots(true);
}

void RoomFeed::publish(v1::Publication& publication, bool has_all_events, TimePoint now) {
    if (std::cmp_less_equal(publication.frame(), fan_out_->frame())) return;
    if (!fan_out_->advance(publication, clients_)) return link_.ask_for_whole_state(now);

    const FanOut::Outcome outcome = fan_out_->send(publication, has_all_events, clients_, now);
    link_.set_wants_snapshots(outcome.wants_snapshots);
    for (const auto& [client, closure] : outcome.dismissed) context_.dismiss(*client, closure, now);
    // These will resume, and the room will then supply the events or say that they are lost.
    if (!outcome.lagging.empty())
        dismiss(outcome.lagging, {CloseCode::too_slow, "the client has missed too many events"}, now);
    // These were let in before their room's host had said that it has `can_see`.
    if (!outcome.outdated.empty()) dismiss(outcome.outdated, refusal_of_old_client("can_see"), now);
}

void RoomFeed::handle_rest(const v1::Rest& rest, TimePoint now) {
    if (std::cmp_greater(rest.published(), fan_out_->frame())) return link_.ask_for_whole_state(now);
    for (const auto& [id, client] : clients_) {
        const bool is_up_to_date =
            client->phase == ClientConnection::Phase::admitted && !client->needs_keyframe;
        if (is_up_to_date) client->last_progress = now;
    }
}

void RoomFeed::dismiss(const std::vector<ClientConnection*>& clients, const Closure& closure, TimePoint now) {
    for (ClientConnection* client : clients) context_.dismiss(*client, closure, now);
}

void RoomFeed::send_pong(ClientConnection& client, std::uint32_t ping, TimePoint now) {
    if (client.peer->is_backed_up()) return;
    v1::ServerMessage message;
    message.mutable_pong()->set_ping(ping);
    send_to(client, {message.SerializeAsString()}, context_.counters, now);
}

}  // namespace tickwire
