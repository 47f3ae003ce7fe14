#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// The time that shells hand to the cores.
[[nodiscard]] inline TimePoint monotonic_now() {
    return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

}  // namespace tickwire
