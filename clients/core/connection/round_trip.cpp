#include "clients/core/connection/round_trip.hpp"

namespace tickwire {
namespace {

constexpr Duration ping_interval = std::chrono::milliseconds{500};
/// The moving average moves toward each sample by the difference divided by this.
constexpr int smoothing_divisor = 4;

}  // namespace

std::uint32_t RoundTrip::take_ping(TimePoint now) {
    if (last_sent_ != 0 && now - sent_at_[last_sent_ % sent_at_.size()] < ping_interval) return 0;
    sent_at_[++last_sent_ % sent_at_.size()] = now;
    return last_sent_;
}

void RoundTrip::handle_pong(std::uint32_t ping, TimePoint now) {
    if (ping <= last_answered_ || ping > last_sent_ || last_sent_ - ping >= sent_at_.size()) return;
    const Duration sample = now - sent_at_[ping % sent_at_.size()];
    smoothed_ = last_answered_ == 0 ? sample : smoothed_ + (sample - smoothed_) / smoothing_divisor;
    last_answered_ = ping;
}

}  // namespace tickwire
