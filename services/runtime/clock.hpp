#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// The real time, which the I/O layer passes to the code that does no I/O.
[[nodiscard]] inline TimePoint monotonic_now() {
    return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

}  // namespace tickwire
