#pragma once

#include <tickwire/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace tickwire {

/// Decides from a client's acknowledgements whether it is keeping up. The socket cannot tell: the kernels at
/// both ends hold many seconds of snapshots before a write would block.
class SendWindow {
public:
    /// How far beyond its round trip a client may fall behind.
    static constexpr Duration allowance = std::chrono::milliseconds{500};
    static constexpr Duration max_round_trip = std::chrono::seconds{2};

    void handle_sent(TimePoint now);
    /// After `handle_sent`, for a snapshot that was a keyframe or a delta.
    void handle_keyframe(std::size_t bytes);
    void handle_delta(std::size_t bytes, bool is_behind);
    /// `received` counts all the snapshots of the connection.
    void handle_acknowledgement(std::uint64_t received, TimePoint now);

    /// Counts unacked snapshots, not time, so that a client which acks every few snapshots can always reopen
    /// the window.
    [[nodiscard]] bool is_open(Duration send_interval) const;
    /// A skip costs a keyframe, so a client that is behind may be sent deltas while they cost much less. A
    /// slow link would otherwise carry nothing but the keyframes of a large world.
    [[nodiscard]] bool can_overdraw(std::size_t bytes) const { return overdraft_ + bytes < max_overdraft_; }
    [[nodiscard]] bool has_acknowledgements() const { return acknowledged_ > 0; }
    [[nodiscard]] Duration round_trip() const { return round_trip_; }

private:
    void handle_round_trip(Duration sample, TimePoint now);

    std::uint64_t sent_ = 0;
    std::uint64_t acknowledged_ = 0;
    /// The bytes sent since the client fell behind.
    std::size_t overdraft_ = 0;
    std::size_t max_overdraft_ = 0;
    /// When each of the latest snapshots was sent, indexed by its count modulo the size.
    std::array<TimePoint, 64> sent_at_{};

    /// The minimum of recent samples. It leaves out queueing delay, which is what the window limits.
    Duration round_trip_ = allowance;
    Duration least_this_period_ = max_round_trip;
    TimePoint period_end_{};
};

}  // namespace tickwire
