#pragma once

#include "services/bus/bundler.hpp"
#include "services/bus/channel.hpp"
#include "services/bus/fragments.hpp"
#include "services/bus/subjects.hpp"
#include "services/gateway/rooms/directory.hpp"
#include "services/gateway/scratch_arena.hpp"

#include <tickwire/closure.hpp>

namespace tickwire {

/// A gateway's session with the simulation that owns a room. It asks a simulation to take a room that has no
/// owner, follows the room from owner to owner, and ignores messages from earlier epochs.
class RoomLink {
public:
    /// What all the links of a gateway share. It must outlive the links.
    struct Context {
        Bus& bus;
        Directory& directory;
        std::uint64_t gateway_id = 0;
        std::uint64_t last_session = 0;
        /// The links that have sent a Summons, and have heard nothing since.
        int waiting_links = 0;
        // Reused, so that neither forwarding an input nor parsing a publication allocates.
        ScratchArena from_rooms;
        v1::GatewayMessage outgoing;
        std::string request_bytes;
        /// To the rooms at rest. The gateway flushes it.
        Bundler keepalives{bus, gateway_id, subjects::to_resting_rooms};
    };

    class Listener {
    public:
        virtual ~Listener() = default;

        /// The room has forgotten this gateway's clients, and unacked requests have been dropped.
        virtual void handle_new_session(TimePoint now) = 0;
        virtual void handle_reply(const v1::Reply& reply, TimePoint now) = 0;
        /// For a message that has a publication, a Rest or events.
        virtual void handle_room_update(v1::RoomMessage& message, TimePoint now) = 0;
        /// No simulation can take the room.
        virtual void handle_refusal(const Closure& closure, TimePoint now) = 0;
        /// The room did not exist at some moment after `asked_at`. It may have been created since.
        virtual void handle_not_found(TimePoint asked_at, TimePoint now) = 0;
    };

    RoomLink(Context& context, RoomAddress address, Listener& listener);
    RoomLink(const RoomLink&) = delete;
    RoomLink& operator=(const RoomLink&) = delete;
    ~RoomLink();

    // These are sent by the next `flush`.

    void send(const v1::Request& request);
    void hurry_ack() { next_keepalive_ = {}; }
    void ask_for_events_after(std::uint64_t number) { wants_events_after_ = number; }
    /// Does nothing if it has asked a moment ago.
    void ask_for_whole_state(TimePoint now);
    /// Whether the room must go on publishing, though nothing changes.
    void set_wants_snapshots(bool wants_snapshots);

    /// Publishes whatever is due. Call it at least ten times a second.
    void flush(TimePoint now);

    /// Takes a RoomMessage from a simulation's Bundle, and adds the answer to `Context::keepalives`.
    void handle_heartbeat(std::uint64_t simulation, std::string_view payload, TimePoint now);

    /// Whether the room has no known owner, or its next message is overdue.
    [[nodiscard]] bool is_silent(TimePoint now) const;
    /// Sends a simulation a Summons to run the room, unless one was sent a moment ago. With `must_exist`, a
    /// room that does not exist is not opened.
    void request_owner(TimePoint now, bool must_exist = false);
    /// `is_silent` waits this much longer, since a room may send nothing between two snapshots.
    void set_send_interval(Duration interval) { send_interval_ = interval; }

    [[nodiscard]] bool has_unsent() const { return channel_.has_unsent(); }
    /// Whether the room has acked every request.
    [[nodiscard]] bool is_settled() const { return channel_.is_settled(); }
    [[nodiscard]] const RoomAddress& address() const { return address_; }

private:
    /// How long a Summons waits before it is repeated, and so does a packet to a room that has never spoken.
    [[nodiscard]] Duration repeat_interval(TimePoint now) const;
    void stop_waiting();
    /// Returns whether the message is from the room's present owner.
    bool handle_message(std::string_view payload, TimePoint now);
    void handle_packet(const v1::Parcel& packet, TimePoint now);
    /// A serialized GatewayMessage.
    [[nodiscard]] std::string write_packet(TimePoint now);
    void start_session(TimePoint now);

    Context& context_;
    RoomAddress address_;
    std::string subject_;
    Listener& listener_;
    Channel channel_;
    /// The highest epoch seen.
    std::uint64_t epoch_ = 0;
    /// See `RoomMessage.saved_frame`.
    std::uint64_t saved_frame_ = 0;
    /// False until the room's first message, and again once its owner has vacated it.
    bool has_owner_ = false;
    Duration send_interval_{};
    TimePoint last_heard_{};
    TimePoint last_sent_{};
    /// While it is set, the link counts in `Context::waiting_links`.
    std::optional<TimePoint> last_owner_request_;
    TimePoint next_keepalive_{};
    TimePoint next_state_request_{};
    /// The room has said that it will send only heartbeats.
    bool is_at_rest_ = false;
    std::optional<std::uint64_t> wants_events_after_;
    bool wants_whole_state_ = false;
    bool wants_snapshots_ = false;
    FragmentJoiner fragments_;
    std::unique_ptr<Bus::Subscription> subscription_;
};

}  // namespace tickwire
