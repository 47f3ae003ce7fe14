#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/subjects.hpp"
#include "services/runtime/log_budget.hpp"
#include "services/simulation/cluster/failure_detector.hpp"
#include "services/simulation/simulation_options.hpp"

#include <tickwire/v1/bus.pb.h>

#include <map>
#include <set>

namespace tickwire {

/// Finds a simulation for a room whose checkpoint is too new for this simulation to read. Gateways know
/// nothing of versions, and may keep choosing this simulation, so the request is passed on from here.
class VersionRouter {
public:
    /// How many rooms are remembered as logged. Beyond it, a room may be logged again.
    static constexpr std::size_t max_logged_rooms = 4096;

    /// All the references must outlive this.
    VersionRouter(Bus& bus, const FailureDetector& detector, const SimulationOptions& options)
        : bus_(bus), detector_(detector), options_(options) {}

    void handle_heartbeat(const v1::Heartbeat& heartbeat, TimePoint now);

    /// Passes the request to a live peer that reads `version`. If there is none, tells the room's gateways.
    void route(const v1::Summons& request, std::uint32_t version, TimePoint now);

private:
    struct NewerPeer {
        v1::Heartbeat heartbeat;
        TimePoint last_heard;
    };

    /// The peer with the most spare rooms among those that can take this room. Null if there is none.
    [[nodiscard]] v1::Heartbeat* choose_peer(const std::string& game, std::uint32_t version);
    void log_once(const RoomAddress& address, std::uint32_t version, TimePoint now);

    Bus& bus_;
    const FailureDetector& detector_;
    const SimulationOptions& options_;
    /// The live peers that read newer checkpoints than this simulation, by id.
    std::map<std::uint64_t, NewerPeer> newer_peers_;
    std::set<RoomAddress> logged_rooms_;
    LogBudget log_budget_;
};

}  // namespace tickwire
