#include "services/simulation/publisher.hpp"

#include "proto/mapping/mapping.hpp"

#include <tickwire/limits.hpp>

#include <stdexcept>

namespace tickwire {

void Publisher::admit(MemberKey key, Roster::Member& member, const std::string& token) {
    if (!member.last_event) member.last_event = published_.last();
    const bool events_lost = !published_.covers(*member.last_event);

    v1::RoomMessage message;
    v1::Admission& admission = *message.mutable_admission();
    identify(key, *admission.mutable_member());
    admission.set_last_event(published_.last());
    if (!events_lost)
        published_.read_after(*member.last_event, member.player, *admission.mutable_missed_events());

    v1::Welcome& welcome = *admission.mutable_welcome();
    to_proto(room_, welcome);
    welcome.set_player(member.player);
    welcome.set_epoch(epoch_);
    welcome.set_resume_token(token);
    welcome.set_last_event(events_lost ? published_.last() : *member.last_event);
    welcome.set_events_lost(events_lost);
    send(std::move(message));
}

void Publisher::dismiss(std::optional<MemberKey> member, const Closure& closure) {
    v1::RoomMessage message;
    v1::Dismissal& dismissal = *message.mutable_dismissal();
    if (member) identify(*member, *dismissal.mutable_member());
    dismissal.set_code(static_cast<std::uint32_t>(closure.code));
    dismissal.set_reason(closure.reason);
    send(std::move(message));
}

void Publisher::add_event(PlayerId recipient, const Record& event) {
    v1::ServerMessage message;
    v1::Event& added = *message.mutable_snapshot()->add_events();
    added.set_kind(static_cast<std::uint32_t>(index_of(event.kind(), room_.schema.events).value()));
    added.set_frame(static_cast<std::uint64_t>(next_publication_));
    to_proto(event, *added.mutable_values());

    v1::LoggedEvent& logged = *unpublished_.Add();
    logged.set_recipient(recipient);
    logged.set_message(message.SerializeAsString());
    unpublished_bytes_ += logged.message().size();
    if (std::cmp_greater(unpublished_.size(), limits::event_backlog) ||
        unpublished_bytes_ > EventLog::max_bytes) {
        throw std::runtime_error("one snapshot can carry at most " + std::to_string(limits::event_backlog) +
                                 " events, of " + std::to_string(EventLog::max_bytes) + " bytes in all");
    }
}

void Publisher::publish(v1::Publication publication) {
    if (const std::size_t size = publication.ByteSizeLong(); size > limits::state_bytes) {
        throw std::runtime_error("the state takes " + std::to_string(size) + " bytes, and the limit is " +
                                 std::to_string(limits::state_bytes));
    }
    const auto frame = static_cast<Frame>(publication.state().frame());
    next_publication_ = frame - frame % room_.rates.send_every + room_.rates.send_every;

    publication.set_last_event_before(published_.last());
    for (const v1::LoggedEvent& event : unpublished_) published_.append(event.recipient(), event.message());
    publication.mutable_events()->Swap(&unpublished_);
    unpublished_bytes_ = 0;

    v1::RoomMessage message;
    *message.mutable_publication() = std::move(publication);
    send(std::move(message));
}

void Publisher::send(v1::RoomMessage message) {
    message.set_epoch(epoch_);
    outbox_.push_back(message.SerializeAsString());
}

}  // namespace tickwire
