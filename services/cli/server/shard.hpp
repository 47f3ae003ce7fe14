#pragma once

#include "services/cli/server/bus_link.hpp"
#include "services/cli/server/console_runner.hpp"
#include "services/cli/server/hosting_runner.hpp"
#include "services/cli/server/key_fetcher.hpp"
#include "services/cli/server/server_options.hpp"
#include "services/cli/server/simulation_runner.hpp"
#include "services/console/survey/survey_agent.hpp"
#include "services/gateway/files/gzip_cache.hpp"
#include "services/gateway/server/gateway_server.hpp"

#include <latch>

namespace tickwire {

/// What the shards of a process share. Thread-safe.
struct SharedState {
    /// Throws if the data folder or the key set cannot be used.
    explicit SharedState(const ServerOptions& options);

    ThreadBus::Hub hub;
    Monitor monitor;
    ConnectionLimiter limiter;
    GzipCache gzip;
    SharedStore store;
    /// Null if there is no issuer.
    std::unique_ptr<KeyFetcher> keys;
    std::atomic<std::size_t> room_count = 0;
    std::atomic<std::size_t> host_count = 0;
    const SurveyAgent::Process process;
    /// Opens the console. Empty on a server that has a secret, where an admin's token does.
    const std::string console_key;
};

/// One event loop and all that lives on it: a gateway, a simulation or both, and their bus and store.
class Shard {
public:
    /// The options and the shared state must outlive the shard. Throws if it cannot start.
    Shard(const ServerOptions& options, SharedState& shared);

    [[nodiscard]] EventLoop& loop() { return loop_; }
    /// Null in a simulation's process.
    [[nodiscard]] GatewayServer* gateway() { return gateway_ ? &*gateway_ : nullptr; }

    /// Runs the work that is due, and reports to the monitor.
    void catch_up();

    /// Runs the loop, for a bounded time, until the clients have disconnected and the rooms are handed over.
    /// Every shard of the process counts `clients_gone` down. Returns false if a game's background job is
    /// still running, which the destructor would wait for.
    [[nodiscard]] bool stop(std::latch& clients_gone);
    /// An upper bound on how long `stop` takes, unless a game is stuck or `busy_until` is later.
    [[nodiscard]] static Duration longest_stop(const ServerOptions& options);
    /// While `stop` is handing rooms over: when it will have ended or moved this on. Thread-safe.
    [[nodiscard]] TimePoint busy_until() const { return busy_until_; }

private:
    [[nodiscard]] std::unique_ptr<BusLink> make_link(SharedState& shared);
    void start_gateway(SharedState& shared);
    void start_console(const SharedState& shared);
    void disconnect_clients(GatewayServer& gateway, const Hosting& hosting);
    void stop_simulation(SimulationRunner& simulation);

    const ServerOptions& options_;
    EventLoop loop_;
    Reporter reporter_;
    std::unique_ptr<BusLink> link_;
    std::optional<SimulationRunner> simulation_;
    /// Present whenever the gateway is.
    std::optional<HostingRunner> hosting_;
    std::optional<GatewayServer> gateway_;
    /// Present whenever the gateway is.
    std::optional<ConsoleRunner> console_;
    std::optional<SurveyAgent> survey_agent_;
    std::atomic<TimePoint> busy_until_{};
};

}  // namespace tickwire
