#include "clients/interpolation/guess.hpp"

#include "clients/interpolation/moment.hpp"

#include <algorithm>

namespace tickwire {
namespace {

double ease_frames(const Smoothing& smoothing, Rates rates) {
    return rates.frames_in(std::min(smoothing.ease, 2 * smoothing.max_guess));
}

/// A falling health bar stops at empty.
void keep_in_range(Record& drawn, const Record& known, const Slot& slot) {
    if (is_turn(slot) || (slot.min == -unbounded && slot.max == unbounded)) return;
    for (std::size_t i = slot.offset; i < slot.offset + slot.width(); ++i) {
        const double start = known.numbers()[i];
        drawn.numbers()[i] =
            std::clamp(drawn.numbers()[i], std::min(slot.min, start), std::max(slot.max, start));
    }
}

}  // namespace

void learn(Sample& sample, Rates rates) {
    if (sample.earlier == nullptr) return;
    const double faded =
        std::min(static_cast<double>(sample.frame - sample.earlier->frame) / rates.tick_rate, 1.0);
    for (const Slot& slot : sample.slots()) {
        if (!slot.is_smoothed()) continue;
        const double speed = length(sample.velocity(slot));
        const double typical = sample.earlier->habits[slot.offset].typical_speed;
        sample.habits[slot.offset].typical_speed = std::max(speed, typical + (speed - typical) * faded);
    }
}

double guess_horizon(const Smoothing& smoothing, Rates rates) {
    return rates.frames_in(smoothing.max_guess) + ease_frames(smoothing, rates) / 2;
}

double guessed_frames(const Moment& moment) {
    const double limit = moment.rates.frames_in(moment.smoothing->max_guess);
    const double ease = ease_frames(*moment.smoothing, moment.rates);
    const double until_rest = limit + ease / 2 - moment.overrun;
    if (until_rest <= 0) return limit;
    return until_rest >= ease ? moment.overrun : limit - until_rest * until_rest / (2 * ease);
}

void guess(Record& drawn, const Sample& newest, const Slot& slot, double frames) {
    displace(drawn, slot, newest.velocity(slot) * frames);
    keep_in_range(drawn, *newest.record, slot);
}

}  // namespace tickwire
