#include "services/gateway/rooms/room_feed.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/member.hpp"

#include <array>
#include <vector>

namespace tickwire {
namespace {

/// Keeps clients from giving their sockets up while the room is silent.
constexpr Duration sign_of_life_interval = std::chrono::seconds{3};

MemberKey key_of(const v1::Publication::Seat& seat) {
    return {seat.gateway(), seat.connection()};
}

v1::Request request_of(const Visitor& visitor) {
    v1::Request request;
    request.set_connection(visitor.id);
    return request;
}

}  // namespace

RoomFeed::RoomFeed(FeedContext& context, RoomAddress address)
    : context_(context), link_(context, std::move(address), *this) {}

void RoomFeed::add(Visitor& visitor, TimePoint now) {
    visitors_.emplace(visitor.id, &visitor);
    visitor.feed = this;
    visitor.last_progress = now;
    announce(visitor);
    advance(now);
}

void RoomFeed::remove(const Visitor& visitor, bool keeps_seat, TimePoint now) {
    visitors_.erase(visitor.id);
    v1::Request request = request_of(visitor);
    request.mutable_leave()->set_keeps_seat(keeps_seat);
    link_.send(request);
    link_.flush(now);
}

void RoomFeed::handle_update(Visitor& visitor, v1::Update& update, TimePoint now) {
    visitor.window.handle_acknowledgement(update.snapshots_received(), now);
    if (update.wants_keyframe()) handle_keyframe_request(visitor, now);
    if (update.camera_size() == 2) visitor.viewer.place = {update.camera(0), update.camera(1)};
    if (update.ping() != 0) send_pong(visitor, update.ping());

    // The client sends all of it again when it gets the Welcome that is coming, or is on its way.
    const bool is_current =
        visitor.phase == Visitor::Phase::admitted && update.later_welcomes() + 1 == visitor.welcomes;
    if (!is_current || (!update.has_inputs() && !update.has_events())) return;
    // Within one arena, swapping copies nothing.
    v1::Request& request = *google::protobuf::Arena::CreateMessage<v1::Request>(update.GetArena());
    request.set_connection(visitor.id);
    request.mutable_play()->mutable_inputs()->Swap(update.mutable_inputs());
    if (update.has_events()) request.mutable_play()->mutable_events()->Swap(update.mutable_events());
    if (!link_.has_unsent()) context_.unflushed.push_back(this);
    link_.send(request);
}

void RoomFeed::advance(TimePoint now) {
    link_.flush(now);
    if (!link_.is_silent(now) || is_empty()) {
        next_sign_of_life_ = now + sign_of_life_interval;
        return;
    }
    link_.summon(now);
    if (now < next_sign_of_life_) return;
    next_sign_of_life_ = now + sign_of_life_interval;
    for (const auto& [id, visitor] : visitors_) {
        if (visitor->welcomes > 0) send_pong(*visitor, 0);
    }
}

void RoomFeed::handle_new_session(TimePoint now) {
    coder_.reset();
    for (const auto& [id, visitor] : visitors_) announce(*visitor);
    if (!is_empty() && link_.is_silent(now)) link_.summon(now);
}

void RoomFeed::handle_reply(const v1::Reply& reply, TimePoint now) {
    const auto found = visitors_.find(reply.connection());
    if (found == visitors_.end()) return;
    if (reply.has_admission()) admit(*found->second, reply.admission(), now);
    if (reply.has_dismissal()) {
        const v1::Dismissal& dismissal = reply.dismissal();
        context_.dismiss(*found->second, {static_cast<CloseCode>(dismissal.code()), dismissal.reason()}, now);
    }
}

void RoomFeed::handle_news(v1::RoomMessage& message, TimePoint now) {
    if (!coder_) return;
    if (!events_.append(message.events(), context_.limits.event_backlog))
        link_.ask_for_events_after(events_.last());
    if (message.has_publication()) fan_out(*message.mutable_publication(), now);
}

void RoomFeed::handle_no_place(TimePoint now) {
    // Those who were playing wait on, since a simulation may be about to start.
    std::vector<Visitor*> newcomers;
    for (const auto& [id, visitor] : visitors_) {
        if (visitor->welcomes == 0) newcomers.push_back(visitor);
    }
    dismiss(newcomers, {CloseCode::unavailable, "the server has too many rooms"}, now);
}

void RoomFeed::handle_keyframe_request(Visitor& visitor, TimePoint now) {
    if (visitor.needs_keyframe) return;
    visitor.needs_keyframe = visitor.keyframe_requests.take(1, context_.limits.keyframes, now);
    if (!visitor.needs_keyframe) ++context_.counters.keyframe_requests_ignored;
}

void RoomFeed::announce(Visitor& visitor) {
    if (visitor.phase == Visitor::Phase::admitted && visitor.missed_events.empty())
        visitor.join.mutable_resume()->set_last_event(visitor.last_event);
    visitor.phase = Visitor::Phase::awaiting_admission;
    v1::Request request = request_of(visitor);
    *request.mutable_enter()->mutable_join() = visitor.join;
    request.mutable_enter()->set_token(visitor.token);
    request.mutable_enter()->set_player(visitor.player);
    request.mutable_enter()->mutable_claims()->insert(visitor.claims.begin(), visitor.claims.end());
    link_.send(request);
}

void RoomFeed::admit(Visitor& visitor, const v1::Admission& admission, TimePoint now) {
    const v1::Welcome& welcome = admission.welcome();
    if (!coder_) {
        const RoomInfo room = from_proto(welcome);
        if (check(room.schema) || !room.rates.is_valid()) return;
        coder_.emplace(room.schema, context_.counters);
        send_interval_ = room.rates.send_interval();
        link_.expect_news_every(send_interval_);
        events_.restart(admission.last_event());
    }
    visitor.phase = Visitor::Phase::admitted;
    visitor.last_progress = now;
    ++visitor.welcomes;
    visitor.player = welcome.player();
    visitor.token = welcome.resume_token();
    visitor.needs_keyframe = true;
    visitor.last_event = admission.last_event();
    visitor.missed_events = admission.missed_events();
    // From now on, to enter again is to resume.
    visitor.join.mutable_resume()->set_epoch(welcome.epoch());
    visitor.join.mutable_resume()->set_last_event(welcome.last_event());
    v1::ServerMessage message;
    *message.mutable_welcome() = welcome;
    send(visitor, message.SerializeAsString());
}

void RoomFeed::fan_out(v1::Publication& publication, TimePoint now) {
    if (!coder_->advance(publication.state())) return;

    // The seats are in the order of their members, so this gateway's are in the order of its visitors.
    auto seat = publication.mutable_seats()->begin();
    const auto end = publication.mutable_seats()->end();
    std::vector<Visitor*> left_behind;
    for (const auto& [id, visitor] : visitors_) {
        const MemberKey key{context_.gateway_id, id};
        while (seat != end && key_of(*seat) < key) ++seat;
        const bool is_seated = seat != end && key_of(*seat) == key;
        // A publication that is older than a player's admission has no seat for it.
        if (visitor->phase != Visitor::Phase::admitted || is_seated != (visitor->player != 0)) {
            visitor->needs_keyframe = true;
        } else if (visitor->last_event > events_.last() || events_.covers(visitor->last_event)) {
            send_snapshot(*visitor, publication.state(), is_seated ? seat->mutable_personal() : nullptr, now);
        } else {
            left_behind.push_back(visitor);
        }
    }
    // They will resume, and the room will then supply the events or say that they are lost.
    if (!left_behind.empty())
        dismiss(left_behind, {CloseCode::too_slow, "the client has missed too many events"}, now);
}

void RoomFeed::dismiss(const std::vector<Visitor*>& visitors, const Closure& closure, TimePoint now) {
    for (Visitor* visitor : visitors) context_.dismiss(*visitor, closure, now);
}

void RoomFeed::send_snapshot(Visitor& visitor, const v1::State& state, v1::Personal* personal,
                             TimePoint now) {
    // A watcher of plain states need not acknowledge. If it does not, only its socket holds it back.
    const bool is_plain = visitor.join.plain_states();
    const bool is_paced = !is_plain || visitor.window.has_acknowledgements();
    if (visitor.peer->is_backed_up() || (is_paced && !visitor.window.is_open(send_interval_))) {
        visitor.needs_keyframe = true;
        ++context_.counters.snapshots_skipped;
        return;
    }
    if (personal != nullptr) coder_->follow(personal->avatar(), visitor.viewer);
    write_personal(visitor, personal);
    const std::string_view shared =
        is_plain ? coder_->plain(state) : coder_->snapshot_for(visitor.viewer, !visitor.needs_keyframe);
    // Protobuf merges concatenated messages, so the two parts parse as one.
    send(visitor, shared, personal_bytes_);
    visitor.needs_keyframe = false;
    visitor.window.handle_sent(now);
    visitor.last_progress = now;
    ++context_.counters.snapshots_sent;
}

void RoomFeed::write_personal(Visitor& visitor, v1::Personal* personal) {
    personal_bytes_.clear();
    personal_bytes_ += std::exchange(visitor.missed_events, {});
    const bool has_events = visitor.last_event < events_.last();
    if (has_events) {
        events_.read_after(std::exchange(visitor.last_event, events_.last()), visitor.player,
                           personal_bytes_);
    }

    // A keyframe may be the first snapshot since a resume, when the client's number is older than ours.
    const bool is_news = has_events || visitor.needs_keyframe;
    if (personal == nullptr && !is_news) return;
    v1::Snapshot& snapshot = *personal_message_.mutable_snapshot();
    snapshot.set_last_event(is_news ? visitor.last_event : 0);
    // Only borrowed, since moving it out of the publication's arena would copy it.
    snapshot.unsafe_arena_set_allocated_personal(personal);
    personal_message_.AppendToString(&personal_bytes_);
    snapshot.unsafe_arena_release_personal();
}

void RoomFeed::send_pong(const Visitor& visitor, std::uint32_t ping) {
    if (visitor.peer->is_backed_up()) return;
    v1::ServerMessage message;
    message.mutable_pong()->set_ping(ping);
    send(visitor, message.SerializeAsString());
}

void RoomFeed::send(const Visitor& visitor, std::string_view shared, std::string_view personal) {
    visitor.peer->send(std::array{shared, personal});
    context_.counters.bytes_sent += shared.size() + personal.size();
}

}  // namespace tickwire
