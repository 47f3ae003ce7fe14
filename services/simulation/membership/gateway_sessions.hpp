#pragma once

#include "proto/model/member.hpp"
#include "services/bus/channel.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace tickwire {

/// The room's end of its session with each gateway, and the outbox of all that the room publishes.
class GatewaySessions {
public:
    /// A gateway that is silent for this long is considered dead.
    static constexpr Duration gateway_timeout = std::chrono::seconds{3};

    struct Delivery {
        /// The gateway has started a new session, so the members of its previous session are gone.
        bool is_new_session = false;
        /// Serialized Requests, which point into the parcel.
        std::span<const std::string* const> requests;
    };

    struct Heartbeat {
        std::uint64_t gateway = 0;
        /// A serialized RoomMessage.
        std::string message;
    };

    /// Calls `announce`.
    GatewaySessions(std::uint64_t epoch, std::size_t max_message_bytes, Frame saved_frame);

    /// Queues a message that tells all gateways the room's epoch.
    void announce();

    /// Every later message carries it. See `RoomMessage.saved_frame`.
    void set_saved_frame(Frame frame) { saved_frame_ = frame; }

    [[nodiscard]] Delivery receive(const v1::GatewayMessage& received, TimePoint now);
    /// Ends the session of a gateway that is silent or acks nothing, and returns its id. Empty if there is
    /// none.
    [[nodiscard]] std::optional<std::uint64_t> drop_lost_gateway(TimePoint now);
    /// Call it after a pause of the room, so that the pause does not count as silence of the gateways.
    void reset_timeouts(TimePoint now);

    [[nodiscard]] bool has_session(std::uint64_t gateway) const { return sessions_.contains(gateway); }
    void reply(MemberKey member, v1::Reply reply);
    /// Returns whether this is the first admission of the gateway's session.
    bool note_admission(std::uint64_t gateway) {
        return !std::exchange(sessions_.at(gateway).has_admitted, true);
    }
    /// Queues the message after the replies so far. Throws if it is over `max_room_message_bytes`.
    void broadcast(v1::RoomMessage& message, TimePoint now);
    /// Like `broadcast`, but through the sessions, which resend it, unless it is too large for them.
    void send_last(v1::RoomMessage& message, TimePoint now);
    /// Queues a copy of the message for each gateway that has a session.
    void send_heartbeat(v1::RoomMessage& message);

    [[nodiscard]] std::vector<Heartbeat> take_heartbeats() { return std::exchange(heartbeats_, {}); }
    /// Serialized RoomMessages.
    [[nodiscard]] std::vector<std::string> take_messages(TimePoint now);
    /// Whether the gateways have acked every reply.
    [[nodiscard]] bool is_settled() const;
    /// Whether it is settled, and owes no ack either.
    [[nodiscard]] bool is_idle() const;
    /// Whether any gateway has asked the room not to come to rest.
    [[nodiscard]] bool wants_snapshots() const;

private:
    struct Session {
        Channel channel;
        TimePoint last_heard;
        bool wants_snapshots = false;
        bool has_admitted = false;
    };

    void write_parcels(TimePoint now);
    [[nodiscard]] std::string serialize(v1::RoomMessage& message) const;
    void post(v1::RoomMessage& message);

    std::uint64_t epoch_;
    std::size_t max_message_bytes_;
    std::uint64_t messages_split_ = 0;
    Frame saved_frame_;
    std::map<std::uint64_t, Session> sessions_;
    std::vector<std::string> outbox_;
    std::vector<Heartbeat> heartbeats_;
};

}  // namespace tickwire
