#include "clients/core/input_sender.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {

void InputSender::advance(const Record& held, TimePoint now) {
    const Duration elapsed = now - std::exchange(last_advance_, now).value_or(now);
    for (phase_ += rates_.frames_in(std::clamp(elapsed, Duration{}, max_catch_up)); phase_ >= 1;
         phase_ -= 1) {
        if (waiting_.size() < limits::inputs_per_message) waiting_.push_back({quantize(held)});
    }
}

std::optional<TimePoint> InputSender::deadline() const {
    if (waiting_.empty()) return std::nullopt;
    return next_message_;
}

void InputSender::take(wire::Update& update, TimePoint now) {
    if (waiting_.empty()) return;
    update.first_input = next_number_;
    next_number_ += waiting_.size();
    update.inputs = std::exchange(waiting_, {});
    // Counted from when this one was due, so that a late timer does not lower the rate.
    next_message_ = std::clamp(next_message_, now - message_interval / 2, now) + message_interval;
}

}  // namespace tickwire
