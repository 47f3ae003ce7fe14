#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <optional>

namespace tickwire {

/// Says how many ticks' worth of input a drawn frame is due. It runs a little slow while inputs pile up at
/// the server, since each that waits there is a tick of lag.
class InputClock {
public:
    /// After a longer pause in drawing, the rest of the time is not made up for.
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
    std::optional<TimePoint> review_at_;
    std::uint32_t least_spare_ = UINT32_MAX;
};

}  // namespace tickwire
