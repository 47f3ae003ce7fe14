#include "services/bus/channel.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

/// Long enough for an ack to be sent with the next publication, at the usual rates.
constexpr Duration ack_delay = 60ms;
constexpr Duration resend_delay = 250ms;
/// After one loss, every packet in flight reports a gap, and a single resend repairs them all.
constexpr Duration fast_resend_interval = 20ms;

}  // namespace

std::span<const std::string* const> Channel::receive(const v1::Parcel& packet, TimePoint now) {
    handle_ack(packet, now);
    if (packet.items().empty()) return {};
    has_gap_ = packet.first() > received_ + 1;
    ack_due_ = has_gap_ ? now : ack_due_.value_or(now + ack_delay);
    if (has_gap_) return {};

    const std::span items{packet.items().data(), static_cast<std::size_t>(packet.items_size())};
    const auto fresh = items.subspan(std::min<std::size_t>(received_ + 1 - packet.first(), items.size()));
    received_ += fresh.size();
    return fresh;
}

void Channel::handle_ack(const v1::Parcel& packet, TimePoint now) {
    if (acked_ < packet.received() && !unacked_.empty()) {
        const std::size_t count = std::min<std::size_t>(packet.received() - acked_, unacked_.size());
        unacked_.drop_oldest(count);
        acked_ += count;
        sent_ -= std::min(sent_, count);
        last_progress_ = oldest_sent_at_ = now;
    }
    if (packet.has_gap() && now >= next_fast_resend_) {
        next_fast_resend_ = now + fast_resend_interval;
        resend();
    }
}

bool Channel::is_overdue(TimePoint now) const {
    return sent_ > 0 && now - oldest_sent_at_ >= resend_delay;
}

bool Channel::is_due(TimePoint now) const {
    return has_unsent() || is_overdue(now) || now >= ack_due_.value_or(TimePoint::max());
}

void Channel::write(v1::Parcel& packet, TimePoint now) {
    write_ack(packet);
    if (is_overdue(now)) resend();
    if (sent_ == 0) oldest_sent_at_ = now;
    if (acked_ == highest_sent_) last_progress_ = now;

    packet.set_first(acked_ + sent_ + 1);
    for (std::size_t bytes = 0; has_unsent() && bytes < packet_bytes; ++sent_) {
        packet.add_items()->assign(unacked_[sent_]);
        bytes += unacked_[sent_].size();
    }
    highest_sent_ = std::max(highest_sent_, acked_ + sent_);
}

void Channel::write_ack(v1::Parcel& packet) {
    packet.set_gateway(gateway_);
    packet.set_session(session_);
    packet.set_received(received_);
    packet.set_has_gap(std::exchange(has_gap_, false));
    ack_due_.reset();
}

bool Channel::is_broken(TimePoint now) const {
    return unacked_.bytes() > max_unacked_bytes ||
           (acked_ < highest_sent_ && now - last_progress_ >= ack_timeout);
}

}  // namespace tickwire
