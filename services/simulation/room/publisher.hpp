#pragma once

#include "services/bus/event_log.hpp"
#include "services/simulation/room/gateway_sessions.hpp"
#include "services/simulation/room/roster.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/room_info.hpp>

#include <string>
#include <utility>

namespace tickwire {

/// Builds every message from a room to its gateways, and keeps recent events for members who missed them.
class Publisher {
public:
    /// The sessions must outlive this.
    Publisher(RoomInfo room, GatewaySessions& sessions, std::size_t max_message_bytes)
        : room_(std::move(room)), sessions_(sessions), max_message_bytes_(max_message_bytes) {}

    /// Completes the Welcome, and sends it with the events that a resuming member has missed.
    void admit(MemberKey key, const Roster::Member& member, v1::Welcome welcome);
    void dismiss(MemberKey key, const Closure& closure);

    /// Queues an event for the next publication, whose frame is given. Throws if too many events are queued.
    void add_event(PlayerId recipient, const Record& event, Frame frame);
    void add_event(PlayerId recipient, v1::Event event);
    /// Whether the next publication can carry another event of this size.
    [[nodiscard]] bool has_space_for(std::size_t bytes) const;
    /// Resends events for a gateway that has missed a publication.
    void repeat_events_after(std::uint64_t number, TimePoint now);

    /// Adds the queued events to a message that holds a publication, and sends it. Throws if it is too large.
    void publish(v1::RoomMessage& message, TimePoint now);

    [[nodiscard]] const EventLog& events() const { return published_; }
    /// Continues the event log of the room's previous owner.
    void continue_from(const v1::EventRun& events);

private:
    RoomInfo room_;
    GatewaySessions& sessions_;
    std::size_t max_message_bytes_;
    v1::EventRun unpublished_;
    std::size_t unpublished_bytes_ = 0;
    EventLog published_;
};

}  // namespace tickwire
