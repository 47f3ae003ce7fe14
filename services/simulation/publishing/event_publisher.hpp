#pragma once

#include "services/bus/event_log.hpp"
#include "services/simulation/membership/roster.hpp"

#include <tickwire/schema.hpp>

#include <tickwire/v1/bus.pb.h>
#include <tickwire/v1/checkpoint.pb.h>

namespace tickwire {

/// Queues a room's events for its next publication, and keeps recent ones for members who missed them.
///
/// A client numbers only the events that are for it, or the numbers would tell it of others' events. Its
/// number is the log's, less the events that were not for everyone, plus those of them that were for its
/// seat.
class EventPublisher {
public:
    /// The schema must outlive this.
    explicit EventPublisher(const Schema& schema) : schema_(schema) {}

    /// The recipient is as in `LoggedEvent`, whose group the caller may fill in. Throws if too many are
    /// queued.
    v1::LoggedEvent& add(PlayerId recipient, v1::Event event);
    /// Whether the next publication can carry another event of this size.
    [[nodiscard]] bool has_space_for(std::size_t bytes) const;
    [[nodiscard]] bool has_unpublished() const { return unpublished_.items_size() > 0; }
    /// Moves the queued events to the log, and writes them.
    void publish(Roster& roster, v1::EventRun& run);

    /// Fills in the event numbers of the admission and its Welcome, and the events that the member has
    /// missed.
    void admit(const Roster::Member& member, const Roster::Seat* seat, v1::Admission& admission) const;

    [[nodiscard]] const EventLog& log() const { return log_; }

    // For a handover.
    void save(const Roster& roster, v1::Checkpoint& checkpoint) const;
    void restore(const v1::Checkpoint& checkpoint, Roster& roster);

private:
    const Schema& schema_;
    v1::EventRun unpublished_;
    std::size_t unpublished_bytes_ = 0;
    EventLog log_;
    /// How many of the published events were not for everyone.
    std::uint64_t private_events_ = 0;
};

}  // namespace tickwire
