#include <tickwire/interpolator.hpp>

#include "clients/interpolation/admission.hpp"
#include "clients/interpolation/playhead.hpp"
#include "clients/interpolation/stage.hpp"
#include "clients/interpolation/state_buffer.hpp"
#include "proto/codec/blend.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// The scene must hold the segment's earlier state. Entities without a successor stay as they are in it.
void interpolate(Scene& scene, const StateBuffer::Segment& segment) {
    if (segment.later == nullptr) return;
    const auto& [from, successors] = *segment.earlier;
    blend(scene.room, from.room, segment.later->state.room, segment.progress);
    for (std::size_t i = 0; i < successors.size(); ++i) {
        if (const Entity* to = successors[i])
            blend(scene.entities[i], from.entities[i], *to, segment.progress);
    }
}

}  // namespace

class Interpolator::Impl {
public:
    Impl(Schema schema, Rates rates, const Smoothing& smoothing)
        : schema_(std::move(schema)), rates_(rates), playhead_(rates, smoothing), stage_(schema_.room) {}

    std::optional<Error> push(State state, TimePoint now) {
        if (auto error = admit(state, schema_)) return error;
        if (!states_.is_news(state.frame)) return std::nullopt;

        playhead_.handle_arrival(state.frame, now);
        states_.append(std::move(state));
        // The estimate is never left further behind than `max_diff`, which bounds the buffer. One interval
        // more is kept, for a sample whose time is from just before this arrival.
        states_.discard_before(playhead_.estimate(now) - rates_.send_every);
        return std::nullopt;
    }

    Scene& sample(TimePoint now) {
        stage_.begin_scene();
        if (!states_.empty()) draw(advance(now));
        return stage_.scene();
    }

    void reset() {
        playhead_.reset();
        states_.clear();
        drawn_time_ = {};
        staged_frame_.reset();
    }

    [[nodiscard]] std::size_t buffered_states() const { return states_.size(); }

private:
    /// When the estimate is set back, the picture waits for it, so that nothing happens twice.
    FrameTime advance(TimePoint now) {
        drawn_time_ = states_.clamp(std::max(playhead_.estimate(now), drawn_time_));
        return drawn_time_;
    }

    void draw(FrameTime time) {
        const StateBuffer::Segment segment = states_.around(time);
        if (const State& earlier = segment.earlier->state; staged_frame_ != earlier.frame) {
            stage_.show(earlier);
            staged_frame_ = earlier.frame;
        }
        stage_.scene().time = time;
        interpolate(stage_.scene(), segment);
    }

    Schema schema_;
    Rates rates_;
    Playhead playhead_;
    StateBuffer states_;
    Stage stage_;
    FrameTime drawn_time_;
    /// Of the state whose entities and stepped values the scene holds.
    std::optional<Frame> staged_frame_;
};

Interpolator::Interpolator(Schema schema, Rates rates, const Smoothing& smoothing,
                           const std::vector<KindSmoothing>& kinds) {
    if (const auto error = check(schema)) misuse(error->message);
    if (const auto error = check(smoothing)) misuse(error->message);
    if (const auto error = check(kinds, schema)) misuse(error->message);
    if (!rates.is_valid())
        misuse("rates: tick_rate must be from 1 to 1000, and send_every from 1 to tick_rate");
    impl_ = std::make_unique<Impl>(std::move(schema), rates, smoothing);
}

Interpolator::Interpolator(Interpolator&& other) noexcept = default;
Interpolator& Interpolator::operator=(Interpolator&& other) noexcept = default;
Interpolator::~Interpolator() = default;

std::optional<Error> Interpolator::push(State state, TimePoint now, std::optional<Duration> /*round_trip*/) {
    return impl_->push(std::move(state), now);
}

Scene& Interpolator::sample(TimePoint now) {
    return impl_->sample(now);
}

void Interpolator::reset() {
    impl_->reset();
}

std::size_t Interpolator::buffered_states() const {
    return impl_->buffered_states();
}

}  // namespace tickwire
