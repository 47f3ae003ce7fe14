#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/channel.hpp"
#include "services/simulation/cluster/failure_detector.hpp"
#include "services/simulation/matchmaking/queue.hpp"

#include <tickwire/game.hpp>

#include <list>

namespace tickwire {

/// A simulation's queues, and the sessions of the gateways that have turned to them. Every simulation has
/// one, which is idle until then. It needs no lease: see `MatchLedger`.
class Matcher {
public:
    /// A gateway that has been silent this long has lost its players' connections, or uses another matcher.
    static constexpr Duration session_timeout = std::chrono::seconds{3};

    /// All the references must outlive this.
    Matcher(Bus& bus, Store& store, const FailureDetector& detector, std::span<const GameDefinition> games,
            const SimulationOptions& options);

    void handle_answer(const std::string& game, const v1::QueueAnswer& answer, TimePoint now);
    /// For a simulation that drains. Its gateways take their players elsewhere.
    void stop(TimePoint now);

    void advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const;

private:
    struct Session {
        Channel channel;
        TimePoint last_heard;
    };
    /// The game and the gateway.
    using Sessions = std::map<std::pair<std::string, std::uint64_t>, Session>;

    void handle_packet(std::string_view payload, TimePoint now);
    void handle_request(const v1::QueuePacket& packet, const v1::QueueRequest& request, TimePoint now);
    void reply(const std::string& game, std::uint64_t gateway, const v1::QueueReply& reply);
    void drop(Sessions::iterator session, TimePoint now);
    /// Null if there is none. The empty name stands for the game's first queue.
    [[nodiscard]] Queue* find_queue(const std::string& game, const std::string& name);

    Bus& bus_;
    const FailureDetector& detector_;
    std::map<std::string, std::list<Queue>> queues_;
    Sessions sessions_;
    bool has_replies_ = false;
    TimePoint next_round_{};
    std::unique_ptr<Bus::Subscription> packets_;
};

}  // namespace tickwire
