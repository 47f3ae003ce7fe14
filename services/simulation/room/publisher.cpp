#include "services/simulation/room/publisher.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"

#include <tickwire/limits.hpp>

#include <stdexcept>

namespace tickwire {

void Publisher::admit(MemberKey key, const Roster::Member& member, v1::Welcome welcome) {
    const std::uint64_t last_event = member.last_event.value_or(published_.last());
    const bool events_lost = !published_.covers(last_event);
    to_proto(room_, welcome);
    welcome.set_player(member.player);
    welcome.set_last_event(events_lost ? published_.last() : last_event);
    welcome.set_events_lost(events_lost);

    v1::Reply reply;
    v1::Admission& admission = *reply.mutable_admission();
    *admission.mutable_welcome() = std::move(welcome);
    admission.set_last_event(published_.last());
    if (!events_lost) published_.read_after(last_event, member.player, *admission.mutable_missed_events());
    sessions_.reply(key, std::move(reply));
}

void Publisher::dismiss(MemberKey key, const Closure& closure) {
    // Cutting here loses nothing, since a WebSocket close frame holds even less.
    constexpr std::size_t max_reason_bytes = 256;
    v1::Reply reply;
    reply.mutable_dismissal()->set_code(static_cast<std::uint32_t>(closure.code));
    reply.mutable_dismissal()->set_reason(closure.reason.substr(0, max_reason_bytes));
    sessions_.reply(key, std::move(reply));
}

void Publisher::add_event(PlayerId recipient, const Record& event, Frame frame) {
    v1::Event added;
    added.set_kind(static_cast<std::uint32_t>(index_of(event.kind(), room_.schema.events).value()));
    added.set_frame(static_cast<std::uint64_t>(frame));
    to_proto(event, *added.mutable_values());
    add_event(recipient, std::move(added));
}

void Publisher::add_event(PlayerId recipient, v1::Event event) {
    v1::ServerMessage message;
    *message.mutable_snapshot()->add_events() = std::move(event);
    v1::LoggedEvent& logged = *unpublished_.add_items();
    logged.set_recipient(recipient);
    message.SerializeToString(logged.mutable_message());
    unpublished_bytes_ += logged.message().size();
    if (std::cmp_greater(unpublished_.items_size(), limits::event_backlog) ||
        unpublished_bytes_ > EventLog::max_bytes) {
        throw std::runtime_error("one snapshot can carry at most " + std::to_string(limits::event_backlog) +
                                 " events, of " + std::to_string(EventLog::max_bytes) + " bytes in all");
    }
}

bool Publisher::has_space_for(std::size_t bytes) const {
    return std::cmp_less(unpublished_.items_size(), limits::event_backlog) &&
           unpublished_bytes_ + bytes <= EventLog::max_bytes;
}

void Publisher::repeat_events_after(std::uint64_t number, TimePoint now) {
    v1::RoomMessage message;
    published_.write_after(number, *message.mutable_events());
    sessions_.broadcast(message, now);
}

void Publisher::publish(v1::RoomMessage& message, TimePoint now) {
    unpublished_.set_after(published_.last());
    published_.append(unpublished_);
    *message.mutable_events() = unpublished_;
    unpublished_.Clear();
    unpublished_bytes_ = 0;

    const std::size_t max_bytes = std::min(max_message_bytes_, limits::state_bytes);
    if (const std::size_t size = sessions_.broadcast(message, now, max_bytes); size > max_bytes) {
        throw std::runtime_error("its state takes " + std::to_string(size) + " bytes, and the limit is " +
                                 std::to_string(max_bytes) +
                                 (max_bytes < limits::state_bytes ? ", which is NATS's max_payload" : ""));
    }
}

void Publisher::continue_from(const v1::EventRun& events) {
    published_.restart(events.after());
    published_.append(events);
}

}  // namespace tickwire
