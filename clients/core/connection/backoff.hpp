#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <string_view>

namespace tickwire {

/// Spaces out attempts to reconnect. Each wait is random within a window that doubles, so that clients which
/// were dropped together do not come back together.
class Backoff {
public:
    static constexpr Duration first_window = std::chrono::seconds{1};
    static constexpr Duration widest_window = std::chrono::seconds{10};

    /// Seeded from the arguments, because a core has no source of randomness. The resume token differs
    /// between players, and the clock's reading differs between spectators.
    Backoff(std::string_view secret, TimePoint now);

    [[nodiscard]] Duration next_wait();

private:
    std::uint64_t state_;
    Duration window_ = first_window;
};

}  // namespace tickwire
