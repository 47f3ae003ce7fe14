#pragma once

#include "services/bus/event_log.hpp"
#include "services/simulation/roster.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/room_info.hpp>

#include <tickwire/v1/bus.pb.h>

#include <string>
#include <utility>
#include <vector>

namespace tickwire {

/// Writes all that a room tells the gateways, and keeps its events until they can no longer be missed.
class Publisher {
public:
    Publisher(RoomInfo room, std::uint64_t epoch) : room_(std::move(room)), epoch_(epoch) {}

    /// Sends the Welcome, with the events that a resuming member has missed. It may be repeated.
    void admit(MemberKey key, Roster::Member& member, const std::string& token);
    /// Without a member, all must go.
    void dismiss(std::optional<MemberKey> member, const Closure& closure);

    /// It leaves with the next publication. Throws if too many wait for that.
    void add_event(PlayerId recipient, const Record& event);

    [[nodiscard]] bool is_due(Frame frame) const { return frame >= next_publication_; }
    /// Adds the waiting events. Throws if it is too large.
    void publish(v1::Publication publication);

    /// Serialized RoomMessages.
    [[nodiscard]] std::vector<std::string> take_messages() { return std::exchange(outbox_, {}); }

private:
    void send(v1::RoomMessage message);

    RoomInfo room_;
    std::uint64_t epoch_;
    Frame next_publication_ = 0;
    google::protobuf::RepeatedPtrField<v1::LoggedEvent> unpublished_;
    std::size_t unpublished_bytes_ = 0;
    EventLog published_;
    std::vector<std::string> outbox_;
};

}  // namespace tickwire
