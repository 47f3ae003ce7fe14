#include "clients/interpolation/methods/corrector.hpp"

#include "clients/interpolation/methods/chase.hpp"
#include "clients/interpolation/methods/draw.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// In frames. Velocities are measured over this long.
constexpr double instant = 1.0 / 1024;

/// No more than the rounding of arithmetic.
bool is_negligible(Vec3 change) {
    return dot(change, change) < 1e-18;
}

/// Where the track's path is, `frames` after the moment.
void trace(Record& path, const Sample& sample, Moment moment, double frames) {
    moment.time = moment.time + frames;
    if (moment.time.frame >= moment.newest) {
        moment.overrun = std::max(moment.overrun + (moment.overrun > 0 ? frames : 0),
                                  moment.time - FrameTime{moment.newest});
    }
    const Sample& reached = *moment.seek(sample);
    path = *reached.record;
    follow_path(path, reached, moment);
}

}  // namespace

void Reviser::revise(const Sample& shown, const Moment& before, const Moment& after) {
    const Smoothing& smoothing = *after.smoothing;
    if (smoothing.method == Method::interpolate) return;
    if (is_chase(smoothing.method)) {
        // An entity that has teleported or despawned has no later sample, and is not drawn from this one
        // again.
        if (shown.later != nullptr) enqueue(old_ = *shown.record, shown, before);
        return;
    }
    const Sample* sample = after.seek(shown);
    if (sample == nullptr) return;

    const bool bends = smoothing.method == Method::spline;
    trace(old_, shown, before, 0);
    trace(new_, *sample, after, 0);
    if (bends) {
        trace(old_soon_, shown, before, instant);
        trace(new_soon_, *sample, after, instant);
    }
    for (const Slot& slot : shown.slots()) {
        if (!slot.is_smoothed()) continue;
        Correction& correction = shown.track->corrections[slot.offset];
        const Vec3 revision = displacement(new_, old_, slot);
        if (is_negligible(revision) && (!bends || is_negligible(displacement(new_soon_, old_soon_, slot)))) {
            correction.age += before.since_arrival;
            continue;
        }
        displace(old_, slot, correction.at(before.since_arrival));
        const Vec3 offset = displacement(new_, old_, slot);
        if (bends) {
            correction = bend(slot, revision, *sample, before, after);
            correction.offset = offset;
        } else if (smoothing.method == Method::reckon) {
            const Duration span = is_turn(slot) ? smoothing.turn_blend : smoothing.blend;
            correction = {.offset = offset, .duration = after.rates.frames_in(span)};
        } else {
            correction = drain(offset, after.rates.frames_in(smoothing.blend));
        }
    }
}

/// The velocity and duration of a cubic from the drawn path onto the new one.
Correction Reviser::bend(const Slot& slot, Vec3 revision, const Sample& sample, const Moment& before,
                         const Moment& after) const {
    const Correction& current = sample.track->corrections[slot.offset];
    const Vec3 drift = current.at(before.since_arrival + instant) - current.at(before.since_arrival);
    const Vec3 parting = displacement(new_soon_, old_soon_, slot) - revision + drift;
    // Keeping the drawn velocity would carry an entity that has stopped further past its place.
    const bool has_stopped = displacement(new_, new_soon_, slot) == Vec3{};

    // Unless it corrects a guess, it lands on the next sample: then it cannot overshoot that either.
    const bool between_samples = before.overrun == 0 && sample.later != nullptr;
    const double span = between_samples ? FrameTime{sample.later->frame} - after.time
                                        : after.rates.frames_in(after.smoothing->blend);
    return {.velocity = has_stopped ? Vec3{} : parting * (1 / instant),
            .duration = std::max(span, current.frames_left(before.since_arrival))};
}

}  // namespace tickwire
