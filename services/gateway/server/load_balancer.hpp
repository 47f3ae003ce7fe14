#pragma once

#include "services/gateway/server/gateway_server.hpp"
#include "services/gateway/tcp/listener.hpp"

#include <vector>

namespace tickwire {

/// The public port of a process. It hands each new socket to one of the gateways, on that gateway's thread.
///
/// A room's snapshots are coded once by each gateway that has members in it, and clients that connect
/// together tend to play together. So one gateway gets all new sockets until it is `max_lead` ahead of the
/// least loaded gateway.
class LoadBalancer {
public:
    /// How many more sockets than the least loaded gateway another may be given.
    static constexpr std::size_t max_lead = 64;

    /// Needs at least one gateway, and all must outlive the balancer. Throws std::runtime_error if it cannot
    /// listen.
    LoadBalancer(const Executor& executor, const Listener::Options& options,
                 const std::vector<GatewayServer*>& gateways);

    [[nodiscard]] Endpoint endpoint() const { return listener_.endpoint(); }

private:
    struct Backend {
        GatewayServer* gateway = nullptr;
        UsageCounter sockets;
    };

    void dispatch(Socket socket, UsageCounter::Handle usage);
    [[nodiscard]] const Backend& choose(TimePoint now);

    std::vector<Backend> backends_;
    std::size_t current_ = 0;
    Listener listener_;
};

}  // namespace tickwire
