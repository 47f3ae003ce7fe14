#include "clients/interpolation/methods/draw.hpp"

#include "clients/interpolation/methods/chase.hpp"
#include "clients/interpolation/methods/reckon.hpp"
#include "clients/interpolation/methods/spline.hpp"
#include "proto/model/values/blend.hpp"

#include <utility>

namespace tickwire {
namespace {

void follow_line(Record& drawn, const Sample& from, double progress) {
    for (const Slot& slot : from.slots()) {
        if (slot.is_smoothed())
            displace(drawn, slot, displacement(*from.record, *from.later->record, slot) * progress);
    }
}

/// Needs no easing of its own, because `automatic` brakes the playhead instead of the entity.
void follow_estimate(Record& drawn, const Sample& newest, double frames) {
    for (const Slot& slot : newest.slots()) {
        if (slot.is_smoothed()) displace(drawn, slot, newest.motion[slot.offset].travel(frames));
    }
}

[[gnu::noinline]] void follow_to_end(Record& drawn, const Sample& from, FrameTime time) {
    const Track& track = *from.track;
    if (time.frame >= track.end) return copy_numbers(drawn, *track.last);
    blend(drawn, *from.record, *track.last,
          (time - FrameTime{from.frame}) / static_cast<double>(track.end - from.frame));
}

void correct(Record& drawn, const Sample& sample, const Slot& slot, double since_arrival) {
    const Correction& correction = sample.track->corrections[slot.offset];
    if (correction.frames_left(since_arrival) > 0) displace(drawn, slot, correction.at(since_arrival));
    keep_in_range(drawn, sample, slot);
}

/// What `draw` would decide and work out afresh for each sample of one shown state, if the method draws
/// straight lines.
struct StraightStep {
    enum class Path : std::uint8_t { other, line, estimate };

    Path path = Path::other;
    /// The progress along a line, or the frames to follow an estimate for.
    double amount = 0;
    bool has_corrections = false;
    double since_arrival = 0;

    [[nodiscard]] bool suits(const Sample& sample) const {
        return path == Path::estimate || (path == Path::line && sample.later != nullptr);
    }
};

/// The room's track runs through every state, so its sample has the frames that the entities' samples have.
[[gnu::noinline]] StraightStep straight_step(const ShownState& shown) {
    const DrawContext& context = shown.context;
    const Sample& room = shown.samples.front();
    const bool is_automatic = context.smoothing->method == Method::automatic;
    if (!is_automatic && context.smoothing->method != Method::interpolate) return {};
    if (context.after(room) != nullptr)
        return {StraightStep::Path::line, context.progress(room), is_automatic, context.since_arrival};
    if (!is_automatic || context.is_at_rest || room.frame != context.newest) return {};
    return {StraightStep::Path::estimate, context.time - FrameTime{room.frame}, true, context.since_arrival};
}

[[gnu::noinline]] void move_straight(Record& drawn, const Sample& sample, const Slot& slot,
                                     const StraightStep& step) {
    displace(drawn, slot,
             step.path == StraightStep::Path::line
                 ? displacement(*sample.record, *sample.later->record, slot) * step.amount
                 : sample.motion[slot.offset].travel(step.amount));
    if (step.has_corrections) correct(drawn, sample, slot, step.since_arrival);
}

/// `move_straight` for a vector, which stays in registers until it is finished.
void move_vector_straight(Record& drawn, const Sample& sample, const Slot& slot, const StraightStep& step) {
    const bool has_z = slot.type == Type::vec3;
    const auto vector_in = [&](const Record& record) {
        const double* numbers = &record.numbers()[slot.offset];
        return Vec3{numbers[0], numbers[1], has_z ? numbers[2] : 0};
    };
    Vec3 value = vector_in(*sample.record);
    value = value + (step.path == StraightStep::Path::line
                         ? (vector_in(*sample.later->record) - value) * step.amount
                         : sample.motion[slot.offset].travel(step.amount));
    if (step.has_corrections) {
        const Correction& correction = sample.track->corrections[slot.offset];
        if (correction.frames_left(step.since_arrival) > 0) value = value + correction.at(step.since_arrival);
    }
    double* numbers = &drawn.numbers()[slot.offset];
    numbers[0] = value.x;
    numbers[1] = value.y;
    if (has_z) numbers[2] = value.z;
    if (step.has_corrections) keep_in_range(drawn, sample, slot);
}

/// Gives the same bits as `draw`, in one pass over the properties.
void draw_straight(Record& drawn, const Sample& sample, const StraightStep& step) {
    for (const Slot& slot : sample.slots()) {
        if (is_vector(slot)) {
            move_vector_straight(drawn, sample, slot, step);
        } else if (slot.is_smoothed()) {
            move_straight(drawn, sample, slot, step);
        }
    }
}

/// Like assignment, but skips the parts that are costly to copy and seldom differ.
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

void follow_path(Record& drawn, const Sample& sample, const DrawContext& context) {
    if (context.is_at_rest && sample.frame == context.newest) return;
    const Method method = context.smoothing->method;
    if (context.ends_after(sample)) {
        follow_to_end(drawn, sample, context.time);
    } else if (method == Method::reckon) {
        reckon(drawn, sample, context);
    } else if (method == Method::spline) {
        follow_spline(drawn, sample, context);
    } else if (context.after(sample) != nullptr) {
        follow_line(drawn, sample, context.progress(sample));
    } else if (method == Method::automatic && sample.frame == context.newest) {
        follow_estimate(drawn, sample, context.time - FrameTime{sample.frame});
    }
}

[[gnu::noinline]] void draw(Record& drawn, const Sample& sample, const DrawContext& context) {
    const Method method = context.smoothing->method;
    if (is_chase(method)) {
        chase(drawn, sample, context);
        // Rounding can carry a chase just past a bound.
        for (const Slot& slot : sample.slots()) keep_in_range(drawn, sample, slot);
        return;
    }
    follow_path(drawn, sample, context);
    if (context.ends_after(sample) && context.time.frame >= sample.track->end) return;
    if (method == Method::interpolate) return;
    for (const Slot& slot : sample.slots()) {
        if (slot.is_smoothed()) correct(drawn, sample, slot, context.since_arrival);
    }
}

[[gnu::flatten]] void draw_entities(std::span<Entity> entities, std::span<const std::size_t> indices,
                                    std::span<const SampleIndex> sources,
                                    std::span<const ShownState> shown_states) {
    for (std::size_t i = 0; i < sources.size();) {
        const std::size_t timeline = sources[i].timeline;
        const ShownState& shown = shown_states[timeline];
        const StraightStep step = straight_step(shown);
        for (; i < sources.size() && sources[i].timeline == timeline; ++i) {
            const Sample& sample = shown.samples[sources[i].sample];
            Entity& entity = entities[indices[i]];
            refresh(entity, sample.entity(), shown.is_new);
            if (step.suits(sample)) {
                draw_straight(entity, sample, step);
            } else {
                draw(entity, sample, shown.context);
            }
        }
    }
}

[[gnu::flatten]] void shift_entities(std::span<Entity> entities, std::size_t start, std::size_t end,
                                     std::size_t to) {
    const std::size_t count = end - start;
    for (std::size_t moved = 0; moved < count; ++moved) {
        const std::size_t i = to < start ? moved : count - 1 - moved;
        entities[to + i] = std::move(entities[start + i]);
    }
}

}  // namespace tickwire
