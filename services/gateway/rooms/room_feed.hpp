#pragma once

#include "services/gateway/client_connection.hpp"
#include "services/gateway/limits/client_limits.hpp"
#include "services/gateway/rooms/fan_out.hpp"
#include "services/gateway/rooms/room_link.hpp"

#include <functional>
#include <map>
#include <optional>

namespace tickwire {

/// What all the feeds of a gateway share. It must outlive the feeds.
struct FeedContext : RoomLink::Context {
    GatewayStats& counters;
    const ClientLimits& limits;
    /// Closes a connection, or moves it to another room. Both call `RoomFeed::remove`.
    std::function<void(ClientConnection&, const Closure&, TimePoint)> dismiss;
    /// The feeds that have unsent inputs or events.
    std::vector<RoomFeed*> unflushed;
    ScratchArena from_clients;
};

/// One room as one gateway sees it: a single subscription, fanned out to the gateway's clients in that room.
class RoomFeed final : private RoomLink::Listener {
public:
    RoomFeed(FeedContext& context, RoomAddress address);

    /// Asks the room to admit the client, which must live until `remove`.
    void add(ClientConnection& client, TimePoint now);
    void remove(ClientConnection& client, bool keeps_seat, TimePoint now);

    /// The update must be in an arena. Its inputs and events are moved out, and sent by the next `flush`.
    void handle_update(ClientConnection& client, v1::Update& update, TimePoint now);
    void flush(TimePoint now) { link_.flush(now); }
    void handle_heartbeat(std::uint64_t simulation, std::string_view payload, TimePoint now) {
        link_.handle_heartbeat(simulation, payload, now);
    }

    /// Resends unacked requests, and asks for a new owner if the room is silent.
    void advance(TimePoint now);

    [[nodiscard]] const RoomAddress& address() const { return link_.address(); }
    /// Whether the room has admitted anyone, and has said that it is not unlisted.
    [[nodiscard]] bool is_listed() const { return settings_ && !settings_->unlisted(); }
    /// Empty until the room has admitted a client.
    [[nodiscard]] std::optional<int> tick_rate() const {
        return fan_out_ ? std::optional{fan_out_->rates().tick_rate} : std::nullopt;
    }
    [[nodiscard]] const FanOut::Clients& clients() const { return clients_; }
    [[nodiscard]] bool is_empty() const { return clients_.empty(); }
    /// Whether the feed has no clients, and the room has acked their leaving.
    [[nodiscard]] bool is_finished() const { return is_empty() && link_.is_settled(); }

private:
    void handle_new_session(TimePoint now) override;
    void handle_reply(const v1::Reply& reply, TimePoint now) override;
    void handle_room_update(v1::RoomMessage& message, TimePoint now) override;
    void handle_refusal(const Closure& closure, TimePoint now) override;
    void handle_not_found(TimePoint asked_at, TimePoint now) override;

    void request_owner(TimePoint now);
    void handle_keyframe_request(ClientConnection& client, TimePoint now);
    void send_enter(ClientConnection& client);
    void admit(ClientConnection& client, const v1::Admission& admission, TimePoint now);
    void publish(v1::Publication& publication, bool has_all_events, TimePoint now);
    void handle_rest(const v1::Rest& rest, TimePoint now);
    void dismiss(const std::vector<ClientConnection*>& clients, const Closure& closure, TimePoint now);
    void send_pong(ClientConnection& client, std::uint32_t ping, TimePoint now);

    FeedContext& context_;
    std::map<ConnectionId, ClientConnection*> clients_;
    /// Made by the session's first Admission.
    std::optional<FanOut> fan_out_;
    /// Of the last `fan_out_`.
    View view_;
    /// Of the last Admission.
    std::optional<v1::RoomSettings> settings_;
    RoomLink link_;
};

}  // namespace tickwire
