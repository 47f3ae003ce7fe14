#include "clients/core/prediction/input_clock.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Long enough to include the worst ordinary jitter, so that an input counts as spare only if it was never
/// needed.
constexpr Duration measuring_window = std::chrono::seconds{2};
constexpr double target_spare = 1;
constexpr double slew = 0.05;

}  // namespace

void InputClock::handle_spare_inputs(std::uint32_t spare, TimePoint now) {
    min_spare_ = std::min(min_spare_, spare);
    if (!window_end_ || ticks_to_lose_ > 0) window_end_ = now + measuring_window;
    if (now < *window_end_) return;
    ticks_to_lose_ = std::clamp(min_spare_ - target_spare, 0.0, rates_.frames_in(max_catch_up));
    min_spare_ = UINT32_MAX;
    window_end_ = now + measuring_window;
}

double InputClock::advance(TimePoint now) {
    const Duration elapsed = now - std::exchange(last_advance_, now).value_or(now);
    const double ticks = rates_.frames_in(std::clamp(elapsed, Duration{}, max_catch_up));
    const double lost = std::min(ticks * slew, ticks_to_lose_);
    ticks_to_lose_ -= lost;
    return ticks - lost;
}

}  // namespace tickwire
