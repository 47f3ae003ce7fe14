#pragma once

#include "services/bus/channel.hpp"
#include "services/bus/member.hpp"

#include <map>
#include <string>
#include <vector>

namespace tickwire {

/// A room's end of its sessions with the gateways, and all that it has to publish.
class GatewaySessions {
public:
    /// A gateway that is silent for this long is taken for dead.
    static constexpr Duration gateway_timeout = std::chrono::seconds{3};

    struct Delivery {
        /// The gateway's earlier members are gone.
        bool is_new_session = false;
        /// Serialized Requests, which point into the parcel.
        std::span<const std::string* const> requests;
    };

    /// Announces the epoch.
    explicit GatewaySessions(std::uint64_t epoch);

    [[nodiscard]] Delivery receive(const v1::Parcel& parcel, TimePoint now);
    /// Ends the session of one gateway that is silent or confirms nothing, if there is one.
    [[nodiscard]] std::optional<std::uint64_t> drop_lost_gateway(TimePoint now);
    /// For when the room has not been listening, so that no gateway is to blame.
    void reset_timeouts(TimePoint now);

    void reply(MemberKey member, v1::Reply reply);
    /// Follows the replies so far. Returns the size of the message, and drops it if that is too much.
    std::size_t broadcast(v1::RoomMessage& message, TimePoint now, std::size_t max_bytes = SIZE_MAX);

    /// Serialized RoomMessages.
    [[nodiscard]] std::vector<std::string> take_messages(TimePoint now);
    /// Whether every reply has been confirmed.
    [[nodiscard]] bool is_settled() const;

private:
    struct Line {
        Channel channel;
        TimePoint last_heard;
    };

    void write_parcels(TimePoint now);
    void post(v1::RoomMessage& message);

    std::uint64_t epoch_;
    std::map<std::uint64_t, Line> lines_;
    std::vector<std::string> outbox_;
};

}  // namespace tickwire
