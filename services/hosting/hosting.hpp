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

/// Lets programs host games over their WebSockets. It does no I/O of its own: a shell reports what the
/// sockets do, and calls `advance` at `deadline`, which whatever the bus or the store delivers may bring
/// forward.
class Hosting final : public Service {
public:
    /// Of a host's message once it has declared its game, and of all that may wait to be sent to it.
    static constexpr std::size_t max_message_bytes = std::size_t{16} * 1024 * 1024;

    struct Options {
        /// Every simulation hears the heartbeats of every other, so their cost grows with the square.
        std::size_t max_hosts = 64;
        /// Set where several hostings share `max_hosts`: the count of all their hosts. It must outlive them.
        std::atomic<std::size_t>* shared_host_count = nullptr;
        /// How long a host may take to send its Declaration, and the bus to spread it.
        Duration declaration_timeout = std::chrono::seconds{10};
        /// Without it, only a program on this machine may host.
        VerifyToken verify_token;
        /// For each new host's simulation, with an id of its own. The rates are the host's to choose.
        std::function<SimulationOptions()> simulation;
        std::function<void(const Notice&)> notify;
    };

    struct Stats {
        std::size_t hosts = 0;
        std::size_t rooms = 0;
        std::size_t players = 0;
        std::uint64_t ticks_dropped = 0;
    };

    /// `reschedule` is called when what a socket did may have moved the deadline.
    Hosting(Bus& bus, Store& store, Options options, std::function<void()> reschedule);
    ~Hosting() override;

    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now) override;
    void handle_message(ConnectionId id, std::string_view message, TimePoint now) override;
    void handle_close(ConnectionId id, CloseCode code, TimePoint now) override;
    void close(ConnectionId id, const Closure& closure, TimePoint now) override;
    void close_all(const Closure& closure, TimePoint now) override;

    void advance(TimePoint now);
    [[nodiscard]] TimePoint deadline() const;

    /// No host is left, and all their rooms have closed.
    [[nodiscard]] bool is_idle() const { return hosts_.empty(); }
    [[nodiscard]] Stats stats() const;

private:
    struct Connection {
        Peer* peer = nullptr;
        TimePoint opened{};
        /// Null until it has declared its game.
        Host* host = nullptr;
    };

    void handle_heartbeat(std::string_view payload, TimePoint now);
    [[nodiscard]] std::optional<Closure> declare(Connection& connection, const v1::Declaration& declaration,
                                                 TimePoint now);
    [[nodiscard]] std::optional<Closure> time_limit_of(const Connection& connection, TimePoint now) const;
    /// Null if the connection is not known.
    Peer* forget(ConnectionId id, const std::string& cause, TimePoint now);

    Bus& bus_;
    Store& store_;
    Options options_;
    std::function<void()> reschedule_;
    ScratchArena arena_;
    ConnectionId last_connection_ = 0;
    std::map<ConnectionId, Connection> connections_;
    /// A host that has gone stays until its rooms have closed.
    std::list<Host> hosts_;
    std::atomic<std::size_t> own_host_count_ = 0;
    std::atomic<std::size_t>& host_count_ =
        options_.shared_host_count ? *options_.shared_host_count : own_host_count_;
    std::uint64_t ticks_dropped_by_former_hosts_ = 0;
    /// When a simulation that is no host's last offered each.
    std::map<std::string, TimePoint> built_in_games_;
    std::unique_ptr<Bus::Subscription> heartbeats_;
};

}  // namespace tickwire
