#include "services/simulation/publishing/event_publisher.hpp"

#include "services/simulation/checkpoint/event_coding.hpp"

#include <tickwire/limits.hpp>

#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// A Game's calls are refused at `limits::event_bytes`, which leaves out the framing. This stops a host.
constexpr std::size_t max_unpublished_bytes = 2 * limits::event_bytes;

}  // namespace

v1::LoggedEvent& EventPublisher::add(PlayerId recipient, v1::Event event) {
    v1::ServerMessage message;
    *message.mutable_snapshot()->add_events() = std::move(event);
    v1::LoggedEvent& logged = *unpublished_.add_items();
    logged.set_recipient(recipient);
    message.SerializeToString(logged.mutable_message());
    unpublished_bytes_ += logged.message().size();
    if (std::cmp_greater(unpublished_.items_size(), limits::event_backlog) ||
        unpublished_bytes_ > max_unpublished_bytes) {
        throw std::runtime_error("one snapshot can carry at most " + std::to_string(limits::event_backlog) +
                                 " events, of " + std::to_string(limits::event_bytes) + " bytes in all");
    }
    return logged;
}

bool EventPublisher::has_space_for(std::size_t bytes) const {
    return std::cmp_less(unpublished_.items_size(), limits::event_backlog) &&
           unpublished_bytes_ + bytes <= limits::event_bytes;
}

void EventPublisher::publish(Roster& roster, v1::EventRun& run) {
    for (const v1::LoggedEvent& event : unpublished_.items()) {
        if (event.recipient() == 0) continue;
        ++private_events_;
        roster.count_private_events(event.recipient(), 1);
        for (const PlayerId member : event.members()) roster.count_private_events(member, 1);
    }
    unpublished_.set_after(log_.last());
    log_.append(unpublished_);
    run = unpublished_;
    unpublished_.Clear();
    unpublished_bytes_ = 0;
}

void EventPublisher::admit(const Roster::Member& member, const Roster::Seat* seat,
                           v1::Admission& admission) const {
    const std::uint64_t count = log_.last() - private_events_ + (seat != nullptr ? seat->private_events : 0);
    const std::uint64_t received = member.last_event.value_or(count);
    const std::optional<std::uint64_t> start =
        received <= count ? log_.before_last(count - received, member.player) : std::nullopt;
    if (start) log_.read_after(*start, {member.player}, *admission.mutable_missed_events());
    admission.set_last_event(log_.last());
    admission.set_event_count(count);
    admission.mutable_welcome()->set_last_event(start ? received : count);
    // A spectator has no seat to count its groups' events on, so there is no telling whether it missed any.
    const bool is_uncounted = seat == nullptr && member.last_event && !member.groups.empty();
    admission.mutable_welcome()->set_events_lost(!start || is_uncounted);
}

void EventPublisher::save(const Roster& roster, v1::Checkpoint& checkpoint) const {
    save_events(log_, schema_, checkpoint);
    checkpoint.set_private_events(private_events_);
    for (v1::Checkpoint::Seat& seat : *checkpoint.mutable_seats())
        seat.set_private_events(roster.seats().at(seat.player()).private_events);
}

void EventPublisher::restore(const v1::Checkpoint& checkpoint, Roster& roster) {
    restore_events(checkpoint, schema_, log_);
    private_events_ = std::min(checkpoint.private_events(), log_.last());
    for (const v1::Checkpoint::Seat& seat : checkpoint.seats())
        roster.count_private_events(seat.player(), std::min(seat.private_events(), private_events_));
}

}  // namespace tickwire
