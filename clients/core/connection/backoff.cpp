#include "clients/core/connection/backoff.hpp"

#include "clients/core/netsim/mix.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

Backoff::Backoff(std::string_view secret, TimePoint now)
    : state_(static_cast<std::uint64_t>(now.time_since_epoch().count())) {
    for (const char byte : secret) state_ = mix(state_) ^ static_cast<unsigned char>(byte);
}

Duration Backoff::next_wait() {
    state_ = mix(state_);
    const Duration window = std::exchange(window_, std::min(2 * window_, widest_window));
    return Duration{static_cast<std::int64_t>(state_ % static_cast<std::uint64_t>(window.count()))};
}

}  // namespace tickwire
