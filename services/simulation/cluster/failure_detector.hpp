#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <map>
#include <optional>

namespace tickwire {

/// Judges from heartbeats which simulations are alive, this one included.
///
/// Silence is timed by this simulation's own heartbeats as they come back, so neither its own pause nor an
/// outage of the bus counts against the others. And it stops trusting itself before they can give up on it.
class FailureDetector {
public:
    static constexpr Duration heartbeat_interval = std::chrono::milliseconds{250};
    static constexpr Duration disconnected_after = std::chrono::milliseconds{1500};
    static constexpr Duration dead_after = std::chrono::seconds{2};

    FailureDetector(std::uint64_t own_id, bool detects_failures)
        : own_id_(own_id), detects_failures_(detects_failures) {}

    void handle_heartbeat(std::uint64_t simulation, TimePoint sent_at, TimePoint now);

    /// While this holds, no other simulation takes this one for dead.
    [[nodiscard]] bool is_connected(TimePoint now) const {
        return echo_ && now - *echo_ < disconnected_after;
    }
    /// Counts the unbroken stretches of being in touch. Between two, any room may have been taken over.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    [[nodiscard]] bool is_dead(std::uint64_t simulation) const;

private:
    std::uint64_t own_id_;
    bool detects_failures_;
    /// When the latest heartbeat that came back was sent.
    std::optional<TimePoint> echo_;
    std::uint64_t generation_ = 0;
    TimePoint generation_start_{};
    /// What `echo_` was when each was last heard. The dead are left out.
    std::map<std::uint64_t, TimePoint> last_heard_;
};

}  // namespace tickwire
