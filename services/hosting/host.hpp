#pragma once

#include "services/gateway/peer.hpp"
#include "services/hosting/remote_game.hpp"
#include "services/simulation/simulation.hpp"

namespace tickwire {

/// A host that has declared its game. It has a simulation of its own, so the rest of the bus sees one more
/// simulation, with the same leases and the same share of new rooms.
class Host {
public:
    /// A host that owes a Report, and sends none for any room in this time, is considered hung.
    static constexpr Duration answer_timeout = std::chrono::seconds{10};

    /// The peer must live until `leave`.
    Host(Peer& peer, HostedGame game, Bus& bus, Store& store, Simulation::Options options);
    ~Host();

    void handle_report(const v1::Report& report, TimePoint now);
    void handle_wake(const v1::Wake& wake, TimePoint now);
    void handle_queue_answer(const v1::QueueAnswer& answer, TimePoint now);
    void advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const;

    /// Takes no more rooms. Those that save move to other hosts, and the others play to their end.
    void drain(TimePoint now) { simulation_.drain(now); }
    /// Drains for a server that is stopping: rooms that do not save start afresh on other hosts.
    void shut_down(TimePoint now);
    /// Rooms that have a save go on from it elsewhere. The others close, and their members are given the
    /// reason. The peer is not used again.
    void leave(const std::string& reason, TimePoint now);
    /// The host has drained or left, and its rooms are released.
    [[nodiscard]] bool is_finished() const { return simulation_.is_drained(); }

    /// Whether the host has been told that players can join.
    [[nodiscard]] bool is_accepted() const { return is_accepted_; }
    [[nodiscard]] bool is_hung() const { return is_hung_; }
    [[nodiscard]] const std::string& game_name() const { return game_.definition.name; }
    [[nodiscard]] SimulationStats stats() const { return simulation_.stats(); }
    [[nodiscard]] Simulation& simulation() { return simulation_; }

private:
    [[nodiscard]] Simulation::Options configure(Simulation::Options options);
    /// Once the simulation's heartbeat has returned, the gateways have heard of the game too.
    [[nodiscard]] bool is_acceptance_due() const { return !is_accepted_ && simulation_.has_connected(); }
    void check_for_hang(TimePoint now);
    void send(const v1::HostNotice& notice);
    /// Does nothing if the room has closed.
    void run_in_room(std::uint64_t room, const std::function<void(RemoteGame&)>& action, TimePoint now);

    /// Null once the host has left.
    Peer* peer_;
    std::string leave_reason_;
    HostedGame game_;
    HostLink link_;
    bool is_accepted_ = false;
    bool is_hung_ = false;
    TimePoint last_report_{};
    TimePoint next_hang_check_{};
    Simulation simulation_;
};

}  // namespace tickwire
