#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/channel.hpp"
#include "services/bus/subjects.hpp"
#include "services/gateway/rooms/directory.hpp"
#include "services/gateway/scratch_arena.hpp"

namespace tickwire {

/// A gateway's line to whoever runs a room. It has a simulation take the room if nobody does, follows the
/// room from owner to owner, and shuts out those that came before.
class RoomLink {
public:
    /// What all the links of a gateway share. It must outlive them.
    struct Context {
        Bus& bus;
        Directory& directory;
        std::uint64_t gateway_id = 0;
        std::uint64_t last_session = 0;
        // Reused, so that neither a player's input nor its personal part allocates.
        ScratchArena from_rooms;
        v1::GatewayMessage outgoing;
        std::string request_bytes;
    };

    class Listener {
    public:
        virtual ~Listener() = default;

        /// The room knows none of this gateway's members any more, and what it had not confirmed is dropped.
        virtual void handle_new_session(TimePoint now) = 0;
        virtual void handle_reply(const v1::Reply& reply, TimePoint now) = 0;
        /// One with a publication or events.
        virtual void handle_room_update(v1::RoomMessage& message, TimePoint now) = 0;
        /// No simulation can take the room.
        virtual void handle_no_capacity(TimePoint now) = 0;
    };

    RoomLink(Context& context, RoomAddress address, Listener& listener);
    RoomLink(const RoomLink&) = delete;
    RoomLink& operator=(const RoomLink&) = delete;

    /// Both leave with the next `flush`.
    void send(const v1::Request& request);
    void ask_for_events_after(std::uint64_t number) { wants_events_after_ = number; }

    /// Publishes whatever is due. Call it at least ten times a second.
    void flush(TimePoint now);

    /// Whether the room should have spoken by now.
    [[nodiscard]] bool is_silent(TimePoint now) const;
    /// Asks a simulation to run the room, unless one was asked a moment ago.
    void request_owner(TimePoint now);
    /// A room that has been heard is silent only once it has missed a snapshot.
    void set_send_interval(Duration interval) { send_interval_ = interval; }

    [[nodiscard]] bool has_unsent() const { return channel_.has_unsent(); }
    /// Whether the room has confirmed every request.
    [[nodiscard]] bool is_settled() const { return channel_.is_settled(); }
    [[nodiscard]] const RoomAddress& address() const { return address_; }

private:
    void handle_message(std::string_view payload, TimePoint now);
    void handle_packet(const v1::Parcel& packet, TimePoint now);
    void publish_packet(TimePoint now);
    void start_session(TimePoint now);

    Context& context_;
    RoomAddress address_;
    std::string subject_;
    Listener& listener_;
    Channel channel_;
    /// The highest that has been heard.
    std::uint64_t epoch_ = 0;
    /// False until the room is heard, and again once its owner has left it.
    bool has_owner_ = false;
    Duration send_interval_{};
    TimePoint last_heard_{};
    TimePoint next_owner_request_{};
    TimePoint next_keepalive_{};
    std::optional<std::uint64_t> wants_events_after_;
    std::unique_ptr<Bus::Subscription> subscription_;
};

}  // namespace tickwire
