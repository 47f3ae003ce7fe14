#include "services/simulation/cluster/failure_detector.hpp"

namespace tickwire {

void FailureDetector::handle_heartbeat(std::uint64_t simulation, TimePoint sent_at, TimePoint now) {
    if (simulation != own_id_) {
        if (is_connected(now)) last_heard_[simulation] = *last_echo_;
        return;
    }
    if (sent_at <= last_echo_ || now - sent_at >= disconnected_after) return;
    if (!is_connected(now)) {
        ++generation_;
        generation_start_ = sent_at;
    }
    last_echo_ = sent_at;
    std::erase_if(last_heard_, [&](const auto& peer) { return sent_at - peer.second >= dead_after; });
}

bool FailureDetector::is_dead(std::uint64_t simulation) const {
    return detects_failures_ && has_heard_all_peers() && !last_heard_.contains(simulation);
}

}  // namespace tickwire
