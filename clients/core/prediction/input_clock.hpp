#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <optional>

namespace tickwire {

/// Counts how many ticks of input are due at each drawn frame. The clock runs slightly slow while inputs
/// queue up at the server, since each queued input adds a tick of lag.
class InputClock {
public:
    /// After a pause in drawing, at most this much time is caught up.
    static constexpr Duration max_catch_up = std::chrono::milliseconds{250};

    explicit InputClock(Rates rates) : rates_(rates) {}

    /// From `Personal.spare_inputs`.
    void handle_spare_inputs(std::uint32_t spare, TimePoint now);

    /// The ticks since the last call.
    [[nodiscard]] double advance(TimePoint now);

private:
    Rates rates_;
    std::optional<TimePoint> last_advance_;
    double ticks_to_lose_ = 0;
    std::optional<TimePoint> window_end_;
    std::uint32_t min_spare_ = UINT32_MAX;
};

}  // namespace tickwire
