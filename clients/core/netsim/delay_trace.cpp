#include "clients/core/netsim/delay_trace.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// TCP detects a loss when the next packet arrives, typically this much later.
constexpr Duration loss_detection = std::chrono::milliseconds{50};
/// Retransmissions could meet a loss on every loop of the trace, so after this many the next gets through.
constexpr int max_attempts = 1000;

/// By bisection, which unlike sorting adds next to nothing to the WebAssembly.
Duration median_delay(const std::vector<DelayTrace::Packet>& packets) {
    const auto count_up_to = [&](Duration limit) {
        return std::ranges::count_if(packets,
                                     [&](const auto& each) { return each.delay && *each.delay <= limit; });
    };
    Duration low{};
    Duration high = std::chrono::hours{1};
    const auto half = count_up_to(high) / 2;
    while (low < high) {
        const Duration middle = (low + high) / 2;
        if (count_up_to(middle) > half) {
            high = middle;
        } else {
            low = middle + Duration{1};
        }
    }
    return low;
}

}  // namespace

DelayTrace::DelayTrace(std::vector<Packet> packets)
    : packets_(std::move(packets)), median_(median_delay(packets_)) {
    // The loop starts again one mean interval after the last packet.
    const Duration span = packets_.back().sent;
    period_ = span > Duration{} ? span + span / (std::ssize(packets_) - 1) : Duration{1};
}

Duration DelayTrace::delay_at(Duration time) const {
    Duration waited{};
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        const auto next = std::ranges::upper_bound(packets_, (time + waited) % period_, {}, &Packet::sent);
        if (const auto delay = std::prev(next)->delay) return waited + *delay;
        waited += loss_detection + 2 * median_;
    }
    return waited + median_;
}

}  // namespace tickwire
