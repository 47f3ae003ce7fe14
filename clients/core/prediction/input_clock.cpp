#include "clients/core/prediction/input_clock.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Long enough to see the worst of ordinary jitter, so that only inputs which are never needed count as
/// spare.
constexpr Duration review_interval = std::chrono::seconds{2};
constexpr double wanted_spare = 1;
constexpr double slew = 0.05;

}  // namespace

void InputClock::handle_spare_inputs(std::uint32_t spare, TimePoint now) {
    least_spare_ = std::min(least_spare_, spare);
    if (!review_at_ || ticks_to_lose_ > 0) review_at_ = now + review_interval;
    if (now < *review_at_) return;
    ticks_to_lose_ = std::clamp(least_spare_ - wanted_spare, 0.0, rates_.frames_in(max_catch_up));
    least_spare_ = UINT32_MAX;
    review_at_ = now + review_interval;
}

double InputClock::advance(TimePoint now) {
    const Duration elapsed = now - std::exchange(last_advance_, now).value_or(now);
    const double ticks = rates_.frames_in(std::clamp(elapsed, Duration{}, max_catch_up));
    const double lost = std::min(ticks * slew, ticks_to_lose_);
    ticks_to_lose_ -= lost;
    return ticks - lost;
}

}  // namespace tickwire
