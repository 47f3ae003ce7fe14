#include "clients/core/ownership/upload_slot.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

double in_milliseconds(TimePoint time) {
    return static_cast<double>(time.time_since_epoch().count()) / 1e3;
}

}  // namespace

const Kind::Slot* UploadSlot::position_of(const Kind& entity) {
    const Kind::Slot* found = entity.find("position");
    return found != nullptr && (found->type == Type::vec2 || found->type == Type::vec3) ? found : nullptr;
}

UploadSlot::UploadSlot(const Kind& entity, Kind upload, std::size_t index)
    : upload_kind_(std::move(upload)), index_(index), values_(entity) {
    const Kind::Slot* position = position_of(entity);
    if (position == nullptr) return;
    position_begin_ = position->offset;
    position_end_ = position->offset + position->width();
}

void UploadSlot::spawn(Key key, const Record& values, const UploadOptions& options, TimePoint now) {
    key_ = key;
    id_ = 0;
    is_gone_ = false;
    corrections_ = 0;
    options_ = options;
    set(values, now);
    must_send_ = true;
}

void UploadSlot::set(const Record& values, TimePoint now) {
    const Record before = std::exchange(values_, values);
    for (const Kind::Slot& slot : values_.kind().slots()) {
        for (double& number : values_.numbers().subspan(slot.offset, slot.width()))
            number = std::clamp(number, slot.min, slot.max);
    }
    if (values_ != before) {
        // A caller that is silent at rest does not say when a move began, but it was hardly hours ago.
        if (!began_) began_ = std::max(set_at_, now - patience());
        changed_at_ = now;
    }
    set_at_ = now;
}

void UploadSlot::despawn() {
    is_gone_ = must_send_ = true;
}

void UploadSlot::resend() {
    must_send_ = key_ != 0;
}

TimePoint UploadSlot::due() const {
    if (must_send_) return sent_at_;
    if (!began_) return TimePoint::max();
    return std::max(sent_at_ + options_.send_interval, is_urgent() ? *began_ : *began_ + patience());
}

Record UploadSlot::take_upload(TimePoint now) {
    // A server that shows this moment on arrival will have the next upload before it needs it.
    const TimePoint show = now - patience();
    const TimePoint began = began_.value_or(now);
    const std::array<double, upload_extras> extras{static_cast<double>(index_),
                                                   static_cast<double>(key_),
                                                   is_gone_ ? 1.0 : 0.0,
                                                   corrections_,
                                                   in_milliseconds(std::min(show, began)),
                                                   in_milliseconds(began),
                                                   in_milliseconds(began_ ? changed_at_ : now)};
    Record upload{upload_kind_};
    std::ranges::copy(extras, std::copy_n(values_.numbers().begin(), own_count(), upload.numbers().begin()));
    std::ranges::copy(values_.blobs(), upload.blobs().begin());

    sent_ = values_;
    sent_at_ = now;
    must_send_ = false;
    began_.reset();
    return upload;
}

bool UploadSlot::handle_correction(const Record& event) {
    if (is_gone_ || !event.is(upload_kind_)) return false;
    const double key = event.numbers()[own_count() + 1];
    const double corrections = event.numbers()[own_count() + 3];
    if (key != key_ || corrections <= corrections_) return false;

    corrections_ = corrections;
    for (std::size_t i = position_begin_; i < position_end_; ++i) values_.numbers()[i] = event.numbers()[i];
    // Tells the server that the correction has arrived.
    must_send_ = true;
    return true;
}

void UploadSlot::draw_over(Entity& entity) {
    if (!entity.is(values_.kind()) || entity.numbers().back() != key_) return;
    id_ = entity.id();
    std::copy_n(values_.numbers().begin(), own_count(), entity.numbers().begin());
    std::ranges::copy(values_.blobs(), entity.blobs().begin());
}

bool UploadSlot::is_urgent() const {
    double distance_squared = 0;
    for (std::size_t i = 0; i < own_count(); ++i) {
        const double change = values_.numbers()[i] - sent_.numbers()[i];
        if (change != 0 && !is_position(i)) return true;
        distance_squared += change * change;
    }
    return distance_squared >= options_.threshold * options_.threshold ||
           !std::ranges::equal(values_.blobs(), sent_.blobs());
}

Duration UploadSlot::patience() const {
    const bool may_wait = options_.threshold > 0 && position_end_ > 0;
    return std::max(options_.send_interval, may_wait ? options_.max_wait : Duration{});
}

}  // namespace tickwire
