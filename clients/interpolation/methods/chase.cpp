#include "clients/interpolation/methods/chase.hpp"

#include "proto/model/values/blend.hpp"

#include <tickwire/portable_math.hpp>

#include <algorithm>

namespace tickwire {
namespace {

/// The sample that is `waiting` - 1 before the newest. Lowers `waiting` if the track has fewer samples.
const Sample* oldest_waiting(const Sample& newest, int& waiting) {
    const Sample* oldest = &newest;
    int count = 1;
    for (; count < waiting && oldest->earlier != nullptr; ++count) oldest = oldest->earlier;
    waiting = count;
    return oldest;
}

/// Measured over the vector properties, or over all smoothed properties if the kind has no vector.
double distance(const Record& from, const Record& to) {
    const bool has_vector = std::ranges::any_of(from.kind().slots(), is_vector);
    double square = 0;
    for (const Slot& slot : from.kind().slots()) {
        if (has_vector ? !is_vector(slot) : !slot.is_smoothed()) continue;
        const Vec3 gap = displacement(from, to, slot);
        square += dot(gap, gap);
    }
    return std::sqrt(square);
}

void start_chase(Record& drawn, const Sample& target) {
    for (const Slot& slot : target.slots()) {
        if (!slot.is_smoothed()) continue;
        std::copy_n(&target.record->numbers()[slot.offset], slot.width(), &drawn.numbers()[slot.offset]);
        displace(drawn, slot, target.track->corrections[slot.offset].offset);
    }
}

}  // namespace

int chase(Record& drawn, const Sample& newest, const DrawContext& context) {
    const Smoothing& smoothing = *context.smoothing;
    int waiting = newest.track->waiting;
    const Sample* target = oldest_waiting(newest, waiting);
    start_chase(drawn, *target);

    for (double seconds = context.since_arrival / context.rates.tick_rate;;
         --waiting, target = target->later) {
        const bool hurries = smoothing.method == Method::queue && waiting > smoothing.hurry_above;
        const double rate = hurries ? smoothing.hurry_rate : smoothing.rate;
        const double share_left = portable::exp(-rate * seconds);
        const double gap = waiting > 1 ? distance(drawn, *target->record) : 0;
        if (waiting == 1 || (gap > smoothing.close_enough && gap * share_left >= smoothing.close_enough)) {
            blend(drawn, *target->record, drawn, share_left);
            return waiting;
        }
        if (gap <= smoothing.close_enough) continue;
        blend(drawn, *target->record, drawn, smoothing.close_enough / gap);
        seconds =
            std::max(seconds - (portable::log(gap) - portable::log(smoothing.close_enough)) / rate, 0.0);
    }
}

void enqueue(Record& drawn, const Sample& previous, const DrawContext& before) {
    const int limit = before.smoothing->method == Method::queue ? before.smoothing->queue_limit : 1;
    Track& track = *previous.track;
    track.waiting = std::min(chase(drawn, previous, before) + 1, limit);
    const Sample* target = oldest_waiting(*previous.later, track.waiting);
    for (const Slot& slot : previous.slots()) {
        if (slot.is_smoothed())
            track.corrections[slot.offset].offset = displacement(*target->record, drawn, slot);
    }
}

}  // namespace tickwire
