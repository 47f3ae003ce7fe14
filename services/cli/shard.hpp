#pragma once

#include "services/cli/link.hpp"
#include "services/cli/server_options.hpp"
#include "services/cli/simulation_runner.hpp"
#include "services/gateway/net/gateway_server.hpp"

namespace tickwire {

/// One event loop and all that lives on it: a gateway, a simulation or both, and their bus and store.
class Shard {
public:
    /// What is passed by reference is the process's, and must outlive the shard. Throws if it cannot start.
    Shard(const ServerOptions& options, const std::filesystem::path& web_folder, Monitor& monitor,
          LocalStore::Contents& local_contents);

    [[nodiscard]] EventLoop& loop() { return loop_; }
    /// Where its gateway listens, if it has one.
    [[nodiscard]] std::optional<Endpoint> endpoint() const;

    /// Runs the loop, for a bounded time, until the clients have gone and the rooms are in other hands.
    /// Returns false if a game's background job is still running, which the destructor would wait for.
    [[nodiscard]] bool stop();

private:
    [[nodiscard]] std::unique_ptr<Link> make_link(LocalStore::Contents& local_contents);
    void send_clients_away(GatewayServer& gateway);
    void wind_down(SimulationRunner& simulation);

    const ServerOptions& options_;
    EventLoop loop_;
    Reporter reporter_;
    std::unique_ptr<Link> link_;
    std::optional<SimulationRunner> simulation_;
    std::optional<GatewayServer> gateway_;
};

}  // namespace tickwire
