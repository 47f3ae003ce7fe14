#include "services/gateway/server/load_balancer.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

Entrance::Entrance(const Executor& executor, const Listener::Options& options,
                   const std::vector<GatewayServer*>& gateways)
    : listener_(executor, options, std::bind_front(&Entrance::deal, this)) {
    for (GatewayServer* gateway : gateways) lanes_.push_back({gateway});
}

void Entrance::deal(Socket socket, Census::Token token) {
    const Lane& lane = choose(monotonic_now());
    using Both = std::pair<Census::Token, Census::Token>;
    lane.gateway->adopt(std::move(socket), std::make_shared<Both>(std::move(token), lane.sockets.enter()));
}

const Entrance::Lane& Entrance::choose(TimePoint now) {
    const auto emptiest = std::ranges::min_element(lanes_, {}, [now](const Lane& lane) {
        return std::pair{lane.gateway->is_stalled(now), lane.sockets.count()};
    });
    const Lane& current = lanes_[current_];
    if (current.gateway->is_stalled(now) || current.sockets.count() >= emptiest->sockets.count() + max_lead) {
        current_ = static_cast<std::size_t>(emptiest - lanes_.begin());
    }
    return lanes_[current_];
}

}  // namespace tickwire
