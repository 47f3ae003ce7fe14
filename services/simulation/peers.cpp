#include "services/simulation/peers.hpp"

namespace tickwire {

void Peers::handle_heartbeat(std::uint64_t simulation, TimePoint sent_at, TimePoint now) {
    if (simulation != own_id_) {
        if (is_in_touch(now)) last_heard_[simulation] = *echo_;
        return;
    }
    if (sent_at <= echo_ || now - sent_at >= out_of_touch_after) return;
    if (!is_in_touch(now)) {
        ++spell_;
        spell_start_ = sent_at;
    }
    echo_ = sent_at;
    std::erase_if(last_heard_, [&](const auto& peer) { return sent_at - peer.second >= dead_after; });
}

bool Peers::is_dead(std::uint64_t simulation) const {
    return are_mortal_ && echo_ && *echo_ - spell_start_ >= dead_after && !last_heard_.contains(simulation);
}

}  // namespace tickwire
