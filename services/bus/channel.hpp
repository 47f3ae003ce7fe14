#pragma once

#include "services/bus/item_queue.hpp"

#include <tickwire/time.hpp>

#include <tickwire/v1/bus.pb.h>

#include <optional>
#include <span>
#include <string>

namespace tickwire {

/// One end of a session between a gateway and a room. It delivers items once and in order over a bus that
/// loses, duplicates and reorders packets, each a `v1::Parcel`. When an ack is overdue, all unacked items are
/// resent (go-back-N).
class Channel {
public:
    /// A packet takes no more items once it has this size, so its last item may exceed it.
    static constexpr std::size_t packet_bytes = std::size_t{128} * 1024;
    static constexpr std::size_t max_unacked_bytes = std::size_t{16} * 1024 * 1024;
    /// The channel is broken when sent items have waited this long without any ack.
    static constexpr Duration ack_timeout = std::chrono::seconds{5};

    Channel(std::uint64_t gateway, std::uint64_t session) : gateway_(gateway), session_(session) {}

    [[nodiscard]] std::uint64_t session() const { return session_; }

    void send(std::string_view item) { unacked_.push(item); }
    /// Returns the packet's items that are new and in order.
    [[nodiscard]] std::span<const std::string* const> receive(const v1::Parcel& packet, TimePoint now);
    /// Call it when the other end is known to have missed every unacked item.
    void resend() { sent_ = 0; }
    /// Call it when this end has not been receiving, so that the missing acks do not break the channel.
    void restart_ack_timeout(TimePoint now) { last_progress_ = now; }

    [[nodiscard]] bool has_unsent() const { return sent_ < unacked_.size(); }
    /// Whether there is anything to `write`: new items, overdue items, or an ack that is due.
    [[nodiscard]] bool is_due(TimePoint now) const;
    void write(v1::Parcel& packet, TimePoint now);
    void write_ack(v1::Parcel& packet);

    [[nodiscard]] std::size_t unacked_bytes() const { return unacked_.bytes(); }
    [[nodiscard]] bool is_settled() const { return unacked_.empty(); }
    /// Whether it has nothing to send, now or later.
    [[nodiscard]] bool is_idle() const { return is_settled() && !ack_due_; }
    [[nodiscard]] bool has_been_acked() const { return acked_ > 0; }
    /// Whether `max_unacked_bytes` or `ack_timeout` has been exceeded. The session must then be replaced.
    [[nodiscard]] bool is_broken(TimePoint now) const;

private:
    void handle_ack(const v1::Parcel& packet, TimePoint now);
    [[nodiscard]] bool is_overdue(TimePoint now) const;

    std::uint64_t gateway_;
    std::uint64_t session_;

    std::uint64_t acked_ = 0;
    ItemQueue unacked_;
    /// How many of `unacked_` are in flight.
    std::size_t sent_ = 0;
    std::uint64_t highest_sent_ = 0;
    TimePoint last_progress_{};
    TimePoint oldest_sent_at_{};
    TimePoint next_fast_resend_{};

    std::uint64_t received_ = 0;
    bool has_gap_ = false;
    std::optional<TimePoint> ack_due_;
};

}  // namespace tickwire
