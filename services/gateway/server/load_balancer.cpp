#include "services/gateway/server/load_balancer.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

LoadBalancer::LoadBalancer(const Executor& executor, const Listener::Options& options,
                           const std::vector<GatewayServer*>& gateways)
    : listener_(executor, options, std::bind_front(&LoadBalancer::dispatch, this)) {
    for (GatewayServer* gateway : gateways) backends_.push_back({gateway});
}

void LoadBalancer::dispatch(Socket socket, UsageCounter::Handle usage) {
    const Backend& backend = choose(monotonic_now());
    using Both = std::pair<UsageCounter::Handle, UsageCounter::Handle>;
    backend.gateway->adopt(std::move(socket),
                           std::make_shared<Both>(std::move(usage), backend.sockets.acquire()));
}

const LoadBalancer::Backend& LoadBalancer::choose(TimePoint now) {
    const auto least_loaded = std::ranges::min_element(backends_, {}, [now](const Backend& backend) {
        return std::pair{backend.gateway->is_stalled(now), backend.sockets.count()};
    });
    const Backend& current = backends_[current_];
    if (current.gateway->is_stalled(now) ||
        current.sockets.count() >= least_loaded->sockets.count() + max_lead) {
        current_ = static_cast<std::size_t>(least_loaded - backends_.begin());
    }
    return backends_[current_];
}

}  // namespace tickwire
