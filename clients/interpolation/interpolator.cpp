#include <tickwire/interpolator.hpp>

#include "clients/interpolation/scene/scene_builder.hpp"
#include "clients/interpolation/timeline/state_check.hpp"
#include "clients/interpolation/timeline/stats_meter.hpp"
#include "clients/interpolation/timeline/timeline_set.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Clamps to thousands of years either way, so that no difference of two times overflows.
TimePoint in_range(TimePoint time) {
    constexpr Duration limit = Duration::max() / 8;
    return std::clamp(time, TimePoint{-limit}, TimePoint{limit});
}

}  // namespace

class Interpolator::Impl {
public:
    Impl(Schema schema, Rates rates)
        : schema_(std::move(schema)),
          rates_(rates),
          timelines_(rates, schema_.entities.size()),
          meter_(rates),
          builder_(schema_.room) {}

    std::optional<Error> push(State state, TimePoint now, std::optional<Duration> round_trip) {
        if (auto error = check_and_normalize(state, schema_)) return error;
        if (has_epoch_ended_) begin_epoch();
        if (!timelines_.states().is_newer(state.frame)) return std::nullopt;

        last_arrival_ = now;
        meter_.handle_arrival(state.frame, now, round_trip, timelines_);
        timelines_.append(std::move(state), schema_.entities, now);
        return std::nullopt;
    }

    Scene& sample(TimePoint now) {
        Scene& scene = builder_.scene();
        if (timelines_.states().empty()) {
            scene.room = blank_room_;
            return scene;
        }
        if (has_epoch_ended_) now = last_sample_.value_or(last_arrival_);

        const bool have_tracks_changed = timelines_.advance(now);
        const DrawContext& room = timelines_.shown_states().front().context;
        const bool has_jumped = std::exchange(is_new_epoch_, false) || is_jump(scene.time, room.time, rates_);
        scene.resynced = last_sample_ && has_jumped;
        scene.time = room.time;
        last_sample_ = now;
        meter_.count_extrapolation(room.overrun, timelines_.room().horizon(), now);
        builder_.build(timelines_.shown_states(), timelines_.timeline_of_kind(), have_tracks_changed);
        return scene;
    }

    std::optional<Error> set_smoothing(const Smoothing& smoothing, const std::vector<KindSmoothing>& kinds) {
        if (auto error = check(smoothing)) return error;
        if (auto error = check(kinds, schema_)) return error;
        timelines_.set_smoothing(smoothing, kinds, schema_.entities);
        return std::nullopt;
    }

    [[nodiscard]] SmoothingStats stats() const {
        return meter_.stats(timelines_, std::max(last_sample_.value_or(last_arrival_), last_arrival_));
    }

    void reset() { has_epoch_ended_ = true; }

private:
    void begin_epoch() {
        timelines_.reset();
        meter_.forget_arrivals();
        has_epoch_ended_ = false;
        is_new_epoch_ = true;
    }

    Schema schema_;
    Rates rates_;
    TimelineSet timelines_;
    StatsMeter meter_;
    SceneBuilder builder_;
    Record blank_room_{schema_.room};

    /// The ended epoch's states stay on screen until the first state of the next epoch arrives.
    bool has_epoch_ended_ = false;
    bool is_new_epoch_ = false;
    TimePoint last_arrival_;
    std::optional<TimePoint> last_sample_;
};

Interpolator::Interpolator(Schema schema, Rates rates, const Smoothing& smoothing,
                           const std::vector<KindSmoothing>& kinds) {
    if (const auto error = check(schema)) misuse(error->message);
    if (!rates.is_valid())
        misuse("rates: tick_rate must be from 1 to 1000, and send_every from 1 to tick_rate");
    impl_ = std::make_unique<Impl>(std::move(schema), rates);
    if (const auto error = set_smoothing(smoothing, kinds)) misuse(error->message);
}

Interpolator::Interpolator(Interpolator&& other) noexcept = default;
Interpolator& Interpolator::operator=(Interpolator&& other) noexcept = default;
Interpolator::~Interpolator() = default;

std::optional<Error> Interpolator::push(State state, TimePoint now, std::optional<Duration> round_trip) {
    return impl_->push(std::move(state), in_range(now), round_trip);
}

Scene& Interpolator::sample(TimePoint now) {
    return impl_->sample(in_range(now));
}

std::optional<Error> Interpolator::set_smoothing(const Smoothing& smoothing,
                                                 const std::vector<KindSmoothing>& kinds) {
    return impl_->set_smoothing(smoothing, kinds);
}

SmoothingStats Interpolator::stats() const {
    return impl_->stats();
}

void Interpolator::reset() {
    impl_->reset();
}

}  // namespace tickwire
