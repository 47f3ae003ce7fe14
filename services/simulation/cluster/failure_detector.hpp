#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <map>
#include <optional>

namespace tickwire {

/// Judges from heartbeats which simulations are alive, and whether this simulation is connected to the bus.
///
/// A peer is declared dead after `dead_after` without its heartbeat. That time counts only while this
/// simulation's own heartbeats return through the bus, so neither a pause here nor an outage of the bus kills
/// a peer. A simulation considers itself disconnected sooner than its peers can declare it dead.
class FailureDetector {
public:
    static constexpr Duration heartbeat_interval = std::chrono::milliseconds{250};
    static constexpr Duration disconnected_after = std::chrono::milliseconds{1500};
    static constexpr Duration dead_after = std::chrono::seconds{2};

    FailureDetector(std::uint64_t own_id, bool detects_failures)
        : own_id_(own_id), detects_failures_(detects_failures) {}

    void handle_heartbeat(std::uint64_t simulation, TimePoint sent_at, TimePoint now);

    /// Whether this simulation's own heartbeats return. While they do, no peer declares it dead.
    [[nodiscard]] bool is_connected(TimePoint now) const {
        return last_echo_ && now - *last_echo_ < disconnected_after;
    }
    /// Rises on each reconnection, and is 0 before the first connection. Between two generations, any room
    /// may have been taken over.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    /// Whether this generation has lasted long enough for every live peer to have been heard.
    [[nodiscard]] bool has_heard_all_peers() const {
        return last_echo_ && *last_echo_ - generation_start_ >= dead_after;
    }
    [[nodiscard]] bool is_dead(std::uint64_t simulation) const;

private:
    std::uint64_t own_id_;
    bool detects_failures_;
    /// The send time of this simulation's latest heartbeat that has returned.
    std::optional<TimePoint> last_echo_;
    std::uint64_t generation_ = 0;
    TimePoint generation_start_{};
    /// For each live peer, the value of `last_echo_` when its latest heartbeat arrived.
    std::map<std::uint64_t, TimePoint> last_heard_;
};

}  // namespace tickwire
