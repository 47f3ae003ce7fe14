#include "services/gateway/room_feed.hpp"

#include "proto/mapping/mapping.hpp"

#include <array>
#include <vector>

namespace tickwire {
namespace {

constexpr Duration knock_interval = std::chrono::milliseconds{250};

}  // namespace

RoomFeed::RoomFeed(Context context, RoomAddress address)
    : context_(std::move(context)),
      address_(std::move(address)),
      subscription_(context_.bus.subscribe(
          subjects::from_room(address_),
          [this](std::string_view payload, TimePoint now) { handle_message(payload, now); })) {}

void RoomFeed::add(Visitor& visitor, TimePoint now) {
    visitors_.emplace(visitor.id, &visitor);
    visitor.feed = this;
    visitor.phase = Visitor::Phase::awaiting_admission;
    visitor.last_progress = visitor.next_knock = now;
    knock_if_due(visitor, now);
}

void RoomFeed::remove(const Visitor& visitor, bool keeps_seat) {
    visitors_.erase(visitor.id);
    v1::DoorMessage message;
    message.mutable_leave()->set_keeps_seat(keeps_seat);
    tell_door(visitor, std::move(message));
}

void RoomFeed::handle_update(Visitor& visitor, v1::Update update, TimePoint now) {
    visitor.window.handle_acknowledgement(update.snapshots_received(), now);
    if (update.wants_keyframe()) visitor.needs_keyframe = true;
    if (update.ping() != 0 && !visitor.peer->is_backed_up()) {
        v1::ServerMessage message;
        message.mutable_pong()->set_ping(update.ping());
        send(visitor, message.SerializeAsString());
    }
    if ((update.has_inputs() || update.has_events()) && visitor.phase == Visitor::Phase::admitted) {
        v1::MemberMessage message;
        identify(key(visitor), *message.mutable_member());
        message.mutable_inputs()->Swap(update.mutable_inputs());
        if (update.has_events()) message.mutable_events()->Swap(update.mutable_events());
        context_.bus.publish(subjects::to_room(address_), message.SerializeAsString());
    }
}

void RoomFeed::knock_if_due(Visitor& visitor, TimePoint now) {
    if (visitor.phase != Visitor::Phase::awaiting_admission || now < visitor.next_knock) return;
    visitor.next_knock = now + knock_interval;
    v1::DoorMessage message;
    *message.mutable_enter() = visitor.join;
    tell_door(visitor, std::move(message));
}

void RoomFeed::handle_message(std::string_view payload, TimePoint now) {
    auto message = parse<v1::RoomMessage>(payload);
    if (!message || message->epoch() < epoch_) return;
    if (message->epoch() > epoch_) begin_epoch(message->epoch(), now);
    if (message->has_admission()) handle_admission(message->admission(), now);
    if (message->has_dismissal()) handle_dismissal(message->dismissal(), now);
    if (message->has_publication()) handle_publication(std::move(*message->mutable_publication()), now);
}

void RoomFeed::begin_epoch(std::uint64_t epoch, TimePoint now) {
    epoch_ = epoch;
    coder_.reset();
    for (const auto& [id, visitor] : visitors_) {
        if (visitor->phase == Visitor::Phase::admitted) add(*visitor, now);
    }
}

void RoomFeed::handle_admission(const v1::Admission& admission, TimePoint now) {
    Visitor* visitor = find(admission.member());
    if (visitor == nullptr || visitor->phase != Visitor::Phase::awaiting_admission) return;
    if (!coder_) {
        const RoomInfo room = from_proto(admission.welcome());
        if (check(room.schema) || !room.rates.is_valid()) return;
        coder_.emplace(room.schema, context_.counters);
        send_interval_ = room.rates.send_interval();
    }
    visitor->phase = Visitor::Phase::admitted;
    visitor->last_progress = now;
    visitor->was_welcomed = true;
    visitor->player = admission.welcome().player();
    visitor->needs_keyframe = true;
    visitor->last_event = admission.last_event();
    visitor->missed_events = admission.missed_events();
    // From now on, to enter again is to resume.
    visitor->join.mutable_resume()->Clear();
    visitor->join.mutable_resume()->set_token(admission.welcome().resume_token());
    v1::ServerMessage message;
    *message.mutable_welcome() = admission.welcome();
    send(*visitor, message.SerializeAsString());
}

void RoomFeed::handle_dismissal(const v1::Dismissal& dismissal, TimePoint now) {
    const Closure closure{static_cast<CloseCode>(dismissal.code()), dismissal.reason()};
    if (!dismissal.has_member()) {
        while (!visitors_.empty()) context_.dismiss(*visitors_.begin()->second, closure, now);
    } else if (Visitor* visitor = find(dismissal.member())) {
        context_.dismiss(*visitor, closure, now);
    }
}

void RoomFeed::handle_publication(v1::Publication publication, TimePoint now) {
    if (!coder_ || !coder_->advance(std::move(*publication.mutable_state()))) return;
    if (publication.last_event_before() != events_.last()) events_.restart(publication.last_event_before());
    for (v1::LoggedEvent& event : *publication.mutable_events()) {
        events_.append(event.recipient(), std::move(*event.mutable_message()));
    }

    // The seats are in the order of their members, so this gateway's are in the order of its visitors.
    auto seat = publication.mutable_seats()->begin();
    const auto end = publication.mutable_seats()->end();
    std::vector<Visitor*> left_behind;
    for (const auto& [id, visitor] : visitors_) {
        while (seat != end && key_of(seat->member()) < key(*visitor)) ++seat;
        const bool is_seated = seat != end && key_of(seat->member()) == key(*visitor);
        if (visitor->phase != Visitor::Phase::admitted) continue;
        if (events_.covers(visitor->last_event)) {
            send_snapshot(*visitor, is_seated ? seat->mutable_personal() : nullptr, now);
        } else {
            left_behind.push_back(visitor);
        }
    }
    // They will resume, and the room will then supply the events or say that they are lost.
    for (Visitor* visitor : left_behind) {
        context_.dismiss(*visitor, {CloseCode::too_slow, "the client has missed too many events"}, now);
    }
}

void RoomFeed::send_snapshot(Visitor& visitor, v1::Personal* personal, TimePoint now) {
    // A watcher of plain states need not acknowledge. If it does not, only its socket holds it back.
    const bool is_plain = visitor.join.plain_states();
    const bool is_paced = !is_plain || visitor.window.has_acknowledgements();
    if (visitor.peer->is_backed_up() || (is_paced && !visitor.window.is_open(send_interval_))) {
        visitor.needs_keyframe = true;
        ++context_.counters.snapshots_skipped;
        return;
    }
    write_personal(visitor, personal);
    const std::string_view shared = is_plain                 ? coder_->plain()
                                    : visitor.needs_keyframe ? coder_->keyframe()
                                                             : coder_->delta();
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
    events_.read_after(visitor.last_event, visitor.player, personal_bytes_);

    // A keyframe may be the first snapshot since a resume, when the client's number is older than ours.
    const bool is_news =
        std::exchange(visitor.last_event, events_.last()) != events_.last() || visitor.needs_keyframe;
    v1::ServerMessage& message = personal == nullptr ? spectator_message_ : player_message_;
    message.mutable_snapshot()->set_last_event(is_news ? events_.last() : 0);
    if (personal != nullptr) message.mutable_snapshot()->mutable_personal()->Swap(personal);
    if (personal != nullptr || is_news) message.AppendToString(&personal_bytes_);
}

void RoomFeed::send(const Visitor& visitor, std::string_view shared, std::string_view personal) {
    visitor.peer->send(std::array{shared, personal});
    context_.counters.bytes_sent += shared.size() + personal.size();
}

void RoomFeed::tell_door(const Visitor& visitor, v1::DoorMessage message) {
    message.set_room(address_.room);
    identify(key(visitor), *message.mutable_member());
    context_.bus.publish(subjects::door(address_.game), message.SerializeAsString());
}

Visitor* RoomFeed::find(const v1::MemberId& member) const {
    const auto found = visitors_.find(member.connection());
    return member.gateway() == context_.gateway_id && found != visitors_.end() ? found->second : nullptr;
}

}  // namespace tickwire
