#pragma once

#include "services/bus/bus.hpp"
#include "services/gateway/peer.hpp"
#include "services/gateway/rooms/directory.hpp"

#include <tickwire/v1/client.pb.h>
#include <tickwire/v1/placing.pb.h>

#include <functional>
#include <map>

namespace tickwire {

/// See `SeatGrants.Item`.
struct SeatGrant {
    ConnectionId connection = 0;
    std::string room;
    bool opens_room = false;
};

/// Finds rooms for the gateway's players who name none, by asking the game's placer for a seat.
class QuickJoins {
public:
    /// The rooms that one player may try.
    static constexpr std::uint32_t max_attempts = 16;

    using Granted = std::function<void(const SeatGrant&, TimePoint)>;

    /// The bus and the directory must outlive this.
    QuickJoins(Bus& bus, const Directory& directory, std::uint64_t gateway, Granted granted);

    /// The request goes with the next `flush`.
    void add(ConnectionId id, const v1::Join& join, TimePoint now);
    /// The granted room has turned the player away. Asks for another, or returns what to close with.
    /// `is_final` is as in `Dismissal`.
    [[nodiscard]] std::optional<Closure> pass_over(ConnectionId id, const Closure& refusal, bool is_final,
                                                   TimePoint now);
    /// Gives the seat back, in case the placer still counts it. Does nothing for any other connection.
    void remove(ConnectionId id, TimePoint now);

    void flush(TimePoint now);
    /// Repeats the unanswered requests.
    void advance(TimePoint now);

private:
    struct Search {
        std::string game;
        v1::SeatRequests::Item request;
        /// Of the present attempt.
        std::optional<SeatGrant> grant;
        TimePoint last_asked{};
    };

    void ask(Search& search, TimePoint now);
    void publish(v1::SeatRequests& requests, TimePoint now);
    void handle_grants(std::string_view payload, TimePoint now);

    Bus& bus_;
    const Directory& directory_;
    std::uint64_t gateway_;
    Granted granted_;
    std::map<ConnectionId, Search> searches_;
    /// By game.
    std::map<std::string, v1::SeatRequests> unsent_;
    std::unique_ptr<Bus::Subscription> grants_;
};

}  // namespace tickwire
