#include "services/gateway/snapshots/send_window.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// A lasting rise in the round trip is adopted after one or two periods.
constexpr Duration period = std::chrono::seconds{4};
/// A smaller keyframe is quicker to send than any backlog is to clear.
constexpr std::size_t large_keyframe = std::size_t{8} * 1024;
constexpr std::size_t largest_overdraft = std::size_t{128} * 1024;

std::size_t overdraft_for(std::size_t keyframe_bytes) {
    return keyframe_bytes < large_keyframe ? 0 : std::min(keyframe_bytes / 2, largest_overdraft);
}

}  // namespace

void SendWindow::handle_sent(TimePoint now) {
    sent_at_[++sent_ % sent_at_.size()] = now;
}

void SendWindow::handle_keyframe(std::size_t bytes) {
    overdraft_ = 0;
    max_overdraft_ = overdraft_for(bytes);
}

void SendWindow::handle_delta(std::size_t bytes, bool is_behind) {
    overdraft_ = is_behind ? overdraft_ + bytes : 0;
    // A keyframe would now be about as large as this delta, or larger.
    max_overdraft_ = std::max(max_overdraft_, overdraft_for(bytes));
}

void SendWindow::handle_acknowledgement(std::uint64_t received, TimePoint now) {
    received = std::min(received, sent_);
    if (received <= acknowledged_) return;
    if (sent_ - received < sent_at_.size())
        handle_round_trip(now - sent_at_[received % sent_at_.size()], now);
    acknowledged_ = received;
}

bool SendWindow::is_open(Duration send_interval) const {
    return send_interval * static_cast<std::int64_t>(sent_ - acknowledged_) <= round_trip_ + allowance;
}

void SendWindow::handle_round_trip(Duration sample, TimePoint now) {
    least_this_period_ = std::min(least_this_period_, sample);
    round_trip_ = std::min(round_trip_, sample);
    if (now < period_end_) return;
    round_trip_ = least_this_period_;
    least_this_period_ = max_round_trip;
    period_end_ = now + period;
}

}  // namespace tickwire
