#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/event_log.hpp"
#include "services/bus/member.hpp"
#include "services/bus/subjects.hpp"
#include "services/gateway/snapshot_coder.hpp"
#include "services/gateway/visitor.hpp"

#include <tickwire/v1/bus.pb.h>

#include <functional>
#include <map>
#include <optional>

namespace tickwire {

/// One room as one gateway sees it: a single subscription, and the clients to whom it is fanned out.
class RoomFeed {
public:
    /// What all the feeds of a gateway share. It must outlive them.
    struct Context {
        Bus& bus;
        std::uint64_t gateway_id;
        GatewayStats& counters;
        /// Closes a connection or sends it elsewhere. Either calls `remove`.
        std::function<void(Visitor&, const Closure&, TimePoint)> dismiss;
    };

    RoomFeed(Context context, RoomAddress address);
    RoomFeed(const RoomFeed&) = delete;
    RoomFeed& operator=(const RoomFeed&) = delete;

    /// Asks the room to let the visitor in. The visitor must live until `remove`.
    void add(Visitor& visitor, TimePoint now);
    void remove(const Visitor& visitor, bool keeps_seat);

    void handle_update(Visitor& visitor, v1::Update update, TimePoint now);

    /// Asks again, if the room has not answered for a while.
    void knock_if_due(Visitor& visitor, TimePoint now);

    [[nodiscard]] const RoomAddress& address() const { return address_; }
    [[nodiscard]] bool is_empty() const { return visitors_.empty(); }

private:
    void handle_message(std::string_view payload, TimePoint now);
    void begin_epoch(std::uint64_t epoch, TimePoint now);
    void handle_admission(const v1::Admission& admission, TimePoint now);
    void handle_dismissal(const v1::Dismissal& dismissal, TimePoint now);
    void handle_publication(v1::Publication publication, TimePoint now);

    void send_snapshot(Visitor& visitor, v1::Personal* personal, TimePoint now);
    /// Fills `personal_bytes_`.
    void write_personal(Visitor& visitor, v1::Personal* personal);
    void send(const Visitor& visitor, std::string_view shared, std::string_view personal = {});
    void tell_door(const Visitor& visitor, v1::DoorMessage message);

    /// Null unless the member is one of this gateway's.
    [[nodiscard]] Visitor* find(const v1::MemberId& member) const;
    [[nodiscard]] MemberKey key(const Visitor& visitor) const { return {context_.gateway_id, visitor.id}; }

    Context context_;
    RoomAddress address_;
    std::map<ConnectionId, Visitor*> visitors_;
    std::uint64_t epoch_ = 0;
    // Known from the epoch's first admission.
    std::optional<SnapshotCoder> coder_;
    Duration send_interval_{};
    EventLog events_;
    // Reused, so that a personal part allocates nothing.
    v1::ServerMessage player_message_;
    v1::ServerMessage spectator_message_;
    std::string personal_bytes_;
    std::unique_ptr<Bus::Subscription> subscription_;
};

}  // namespace tickwire
