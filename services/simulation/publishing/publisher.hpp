#pragma once

#include "services/bus/activity.hpp"
#include "services/simulation/driver/driver.hpp"
#include "services/simulation/membership/gateway_sessions.hpp"
#include "services/simulation/players/farewells.hpp"
#include "services/simulation/publishing/event_publisher.hpp"
#include "services/simulation/publishing/steering_writer.hpp"
#include "services/simulation/room/saturation_watch.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/room_info.hpp>

#include <string>
#include <utility>

namespace tickwire {

/// Builds every message from a room to its gateways, and decides when the room has nothing to say.
class Publisher {
public:
    /// The sessions must outlive this.
    Publisher(RoomInfo room, GatewaySessions& sessions) : room_(std::move(room)), sessions_(sessions) {}

    /// Completes the Welcome, and sends it with the events that a resuming member has missed.
    void admit(MemberKey key, const Roster& roster, v1::Welcome welcome);
    void dismiss(MemberKey key, const Closure& closure);
    /// Dismisses the connections whose farewells have expired by then.
    void end_farewells(TimePoint now);

    /// Queues an event for the next publication, whose frame is given. Throws if too many events are queued.
    void add_event(const command::Send& send, const Players& players, Frame frame);
    /// Answers what a gateway asks for beside its parcel.
    void handle(const v1::GatewayMessage& message, TimePoint now);

    /// Takes the snapshot that is due, and publishes it unless the room is at rest. Throws if it cannot be
    /// sent. With a closure it is the room's last, and ends every member's connection.
    void publish(Driver& driver, Players& players, Roster& roster, const std::optional<Closure>& closure,
                 TimePoint now);

    /// Nothing will be published until something changes.
    [[nodiscard]] bool is_at_rest() const;
    /// Sends a resting room's heartbeat, if it is due.
    void advance(TimePoint now);
    [[nodiscard]] TimePoint next_heartbeat() const { return next_heartbeat_; }

    /// Until the first admission, each dismissal has `Dismissal.is_final`.
    void make_refusals_final() { are_refusals_final_ = true; }
    void set_settings(v1::RoomSettings settings) { settings_ = std::move(settings); }
    [[nodiscard]] const RoomInfo& info() const { return room_; }
    /// The frame of the last publication.
    [[nodiscard]] std::optional<Frame> published() const { return published_; }

    [[nodiscard]] EventPublisher& events() { return events_; }
    [[nodiscard]] Farewells& farewells() { return farewells_; }
    /// What each Welcome tells a client that predicts.
    [[nodiscard]] Opening& opening() { return opening_; }
    [[nodiscard]] SaturationWatch& saturation() { return saturation_; }

private:
    /// Returns whether any member has news.
    bool write_seats(Driver& driver, Players& players, Roster& roster, v1::Publication& publication);

    RoomInfo room_;
    Opening opening_;
    v1::RoomSettings settings_;
    bool are_refusals_final_ = false;
    GatewaySessions& sessions_;
    SteeringWriter steering_;
    EventPublisher events_{room_.schema};
    Farewells farewells_;
    Activity activity_;
    SaturationWatch saturation_;
    /// Of the last publication.
    std::optional<Frame> published_;
    /// A gateway lacks the state that the next publication would build on.
    bool wants_whole_ = true;
    bool has_unconfirmed_input_ = false;
    TimePoint next_heartbeat_ = TimePoint::max();
};

}  // namespace tickwire
