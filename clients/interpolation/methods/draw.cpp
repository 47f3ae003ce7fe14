#include "clients/interpolation/methods/draw.hpp"

#include "clients/interpolation/methods/chase.hpp"
#include "clients/interpolation/methods/reckon.hpp"
#include "clients/interpolation/methods/spline.hpp"

namespace tickwire {
namespace {

void follow_line(Record& drawn, const Sample& from, double progress) {
    for (const Slot& slot : from.slots()) {
        if (slot.is_smoothed())
            displace(drawn, slot, displacement(*from.record, *from.later->record, slot) * progress);
    }
}

/// It is the playhead that slows to a stop here, and not the entity.
void follow_habits(Record& drawn, const Sample& newest, double frames) {
    for (const Slot& slot : newest.slots()) {
        if (slot.is_smoothed()) guess(drawn, *newest.record, slot, newest.habits[slot.offset].travel(frames));
    }
}

void correct(Record& drawn, const Sample& sample, double since_arrival) {
    for (const Slot& slot : sample.slots()) {
        if (!slot.is_smoothed()) continue;
        const Correction& correction = sample.track->corrections[slot.offset];
        if (correction.frames_left(since_arrival) > 0) displace(drawn, slot, correction.at(since_arrival));
    }
}

/// Assignment, less the parts that are costly and seldom differ.
void refresh(Entity& drawn, const Entity& source, bool is_new) {
    const std::span<const double> numbers = source.numbers();
    if (drawn.id() != source.id() || drawn.teleports() != source.teleports() ||
        drawn.numbers().size() != numbers.size() || (is_new && !source.blobs().empty())) [[unlikely]] {
        assign(drawn, source);
        return;
    }
    double* number = drawn.numbers().data();
    for (const double value : numbers) *number++ = value;
}

}  // namespace

void follow_path(Record& drawn, const Sample& sample, const Moment& moment) {
    const Method method = moment.smoothing->method;
    if (method == Method::reckon) {
        reckon(drawn, sample, moment);
    } else if (method == Method::spline) {
        follow_spline(drawn, sample, moment);
    } else if (moment.after(sample) != nullptr) {
        follow_line(drawn, sample, moment.progress(sample));
    } else if (method == Method::automatic && sample.frame == moment.newest) {
        follow_habits(drawn, sample, moment.time - FrameTime{sample.frame});
    }
}

void draw(Record& drawn, const Sample& sample, const Moment& moment) {
    const Method method = moment.smoothing->method;
    if (is_chase(method)) {
        chase(drawn, sample, moment);
        return;
    }
    follow_path(drawn, sample, moment);
    if (method != Method::interpolate) correct(drawn, sample, moment.since_arrival);
}

void draw_cast(std::span<Entity> entities, std::span<const Role> roles, std::span<const Shot> shots) {
    for (std::size_t i = 0; i < roles.size(); ++i) {
        const Shot& shot = shots[roles[i].lane];
        const Sample& sample = shot.samples[roles[i].sample];
        refresh(entities[i], sample.entity(), shot.is_new);
        draw(entities[i], sample, shot.moment);
    }
}

}  // namespace tickwire
