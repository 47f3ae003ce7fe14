#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/store.hpp"
#include "services/gateway/scratch_arena.hpp"
#include "services/gateway/service.hpp"
#include "services/simulation/simulation_options.hpp"
#include "services/tokens/verified_token.hpp"

#include <list>
#include <map>

namespace tickwire {

class Host;

namespace v1 {
class Declaration;
}

/// Lets programs host games over their WebSockets. It does no I/O of its own: a shell reports the sockets'
/// events, and calls `advance` at `deadline`. Any delivery from the bus or the store may bring the deadline
/// forward.
class Hosting final : public Service {
public:
    /// How long `close_all` waits for the next room to be handed over.
    static constexpr Duration shutdown_timeout = std::chrono::seconds{3};

    struct Options {
        /// Each host adds a simulation, and every simulation hears every other's heartbeats, so their cost is
        /// quadratic.
        std::size_t max_hosts = 64;
        /// Set where several hostings share `max_hosts`: the count of all their hosts. It must outlive them.
        std::atomic<std::size_t>* shared_host_count = nullptr;
        /// The time for a host to send its Declaration, and for the bus to announce its game.
        Duration declaration_timeout = std::chrono::seconds{10};
        /// If empty, only a program on this machine may host.
        VerifyToken verify_token;
        /// Returns the options for a new host's simulation, with a new id each time. The host chooses the
        /// rates.
        std::function<SimulationOptions()> simulation;
        /// If false, a host that declares a persistent game is warned of in the log.
        bool has_lasting_store = true;
        std::function<void(const Notice&)> notify;
    };

    struct Stats {
        std::size_t hosts = 0;
        std::size_t rooms = 0;
        std::size_t players = 0;
        std::uint64_t ticks_dropped = 0;
    };

    /// `reschedule` is called when a socket's event may have moved the deadline.
    Hosting(Bus& bus, Store& store, Options options, std::function<void()> reschedule);
    ~Hosting() override;

    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now) override;
    void handle_message(ConnectionId id, std::string_view message, TimePoint now) override;
    void handle_close(ConnectionId id, CloseCode code, TimePoint now) override;
    void close(ConnectionId id, const Closure& closure, TimePoint now) override;
    /// Hands each host's rooms over first, so go on calling `advance` until `is_idle`.
    void close_all(const Closure& closure, TimePoint now) override;

    void advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const;

    /// No host is left, and all their rooms have closed.
    [[nodiscard]] bool is_idle() const { return hosts_.empty(); }
    /// After `close_all`: when the rooms that remain go back to their last saves. Progress moves it on.
    [[nodiscard]] TimePoint shutdown_deadline() const { return shutdown_deadline_; }
    [[nodiscard]] Stats stats() const;
    [[nodiscard]] std::list<Host>& hosts() { return hosts_; }

private:
    struct Connection {
        Peer* peer = nullptr;
        TimePoint opened{};
        /// Null until the host has declared its game.
        Host* host = nullptr;
    };

    void handle_heartbeat(std::string_view payload, TimePoint now);
    [[nodiscard]] std::optional<Closure> declare(Connection& connection, const v1::Declaration& declaration,
                                                 TimePoint now);
    [[nodiscard]] std::optional<Closure> due_closure(const Connection& connection, TimePoint now) const;
    /// Removes the connection and gives up its host's rooms. Returns its peer, or null if the connection is
    /// unknown.
    Peer* forget(ConnectionId id, const std::string& cause, TimePoint now);

    Bus& bus_;
    Store& store_;
    Options options_;
    std::function<void()> reschedule_;
    ScratchArena arena_;
    /// These three are set by `close_all`.
    std::optional<Closure> shutdown_;
    TimePoint shutdown_deadline_ = TimePoint::max();
    std::size_t rooms_to_hand_over_ = 0;
    ConnectionId last_connection_ = 0;
    std::map<ConnectionId, Connection> connections_;
    /// A host that has gone stays until its rooms have closed.
    std::list<Host> hosts_;
    std::atomic<std::size_t> own_host_count_ = 0;
    std::atomic<std::size_t>& host_count_ =
        options_.shared_host_count ? *options_.shared_host_count : own_host_count_;
    std::uint64_t ticks_dropped_by_former_hosts_ = 0;
    /// For each built-in game, when a heartbeat last offered it.
    std::map<std::string, TimePoint> built_in_games_;
    std::unique_ptr<Bus::Subscription> heartbeats_;
};

}  // namespace tickwire
