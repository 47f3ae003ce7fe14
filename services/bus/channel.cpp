#include "services/bus/channel.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

/// Long enough for a receipt to ride on a publication, at the usual rates.
constexpr Duration receipt_delay = 60ms;
constexpr Duration resend_delay = 250ms;
/// One loss makes a gap of every parcel that is already on its way, and needs only one repair.
constexpr Duration repair_interval = 20ms;

}  // namespace

std::span<const std::string* const> Channel::receive(const v1::Parcel& parcel, TimePoint now) {
    handle_receipt(parcel, now);
    if (parcel.items().empty()) return {};
    has_gap_ = parcel.first() > received_ + 1;
    receipt_due_ = has_gap_ ? now : receipt_due_.value_or(now + receipt_delay);
    if (has_gap_) return {};

    const std::span items{parcel.items().data(), static_cast<std::size_t>(parcel.items_size())};
    const auto fresh = items.subspan(std::min<std::size_t>(received_ + 1 - parcel.first(), items.size()));
    received_ += fresh.size();
    return fresh;
}

void Channel::handle_receipt(const v1::Parcel& parcel, TimePoint now) {
    if (confirmed_ < parcel.received() && !unconfirmed_.empty()) {
        const std::size_t count = std::min<std::size_t>(parcel.received() - confirmed_, unconfirmed_.size());
        unconfirmed_.drop_oldest(count);
        confirmed_ += count;
        sent_ -= std::min(sent_, count);
        last_progress_ = oldest_sent_at_ = now;
    }
    if (parcel.has_gap() && now >= next_repair_) {
        next_repair_ = now + repair_interval;
        resend();
    }
}

bool Channel::is_overdue(TimePoint now) const {
    return sent_ > 0 && now - oldest_sent_at_ >= resend_delay;
}

bool Channel::is_due(TimePoint now) const {
    return has_unsent() || is_overdue(now) || now >= receipt_due_.value_or(TimePoint::max());
}

void Channel::write(v1::Parcel& parcel, TimePoint now) {
    write_receipt(parcel);
    if (is_overdue(now)) resend();
    if (sent_ == 0) oldest_sent_at_ = now;
    if (confirmed_ == highest_sent_) last_progress_ = now;

    parcel.set_first(confirmed_ + sent_ + 1);
    for (std::size_t bytes = 0; has_unsent() && bytes < parcel_bytes; ++sent_) {
        parcel.add_items()->assign(unconfirmed_[sent_]);
        bytes += unconfirmed_[sent_].size();
    }
    highest_sent_ = std::max(highest_sent_, confirmed_ + sent_);
}

void Channel::write_receipt(v1::Parcel& parcel) {
    parcel.set_gateway(gateway_);
    parcel.set_session(session_);
    parcel.set_received(received_);
    parcel.set_has_gap(std::exchange(has_gap_, false));
    receipt_due_.reset();
}

bool Channel::is_broken(TimePoint now) const {
    return unconfirmed_.bytes() > max_unconfirmed_bytes ||
           (confirmed_ < highest_sent_ && now - last_progress_ >= patience);
}

}  // namespace tickwire
