#pragma once

#include <tickwire/time.hpp>

#include <array>
#include <cstdint>

namespace tickwire {

/// Measures the round trip with messages, since a browser cannot see WebSocket pings.
class RoundTrip {
public:
    /// The number to send with an Update that leaves now, or 0 if no ping is due.
    [[nodiscard]] std::uint32_t take_ping(TimePoint now);
    void handle_pong(std::uint32_t ping, TimePoint now);

    /// Zero until the first pong.
    [[nodiscard]] Duration smoothed() const { return smoothed_; }

private:
    /// When the latest pings were sent, indexed by ping number modulo the array's size.
    std::array<TimePoint, 8> sent_at_{};
    std::uint32_t last_sent_ = 0;
    std::uint32_t last_answered_ = 0;
    Duration smoothed_{};
};

}  // namespace tickwire
