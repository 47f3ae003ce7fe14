#include "clients/core/prediction/predictor.hpp"

#include "clients/interpolation/methods/displacement.hpp"
#include "proto/model/values/blend.hpp"

#include <tickwire/portable_math.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire {
namespace {

double largest_component(Vec3 v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

}  // namespace

bool Predictor::reconcile(Entity avatar, const std::vector<wire::Input>& unconfirmed,
                          const Prediction& prediction) {
    if (prediction.reconcile) {
        for (const wire::Input& input : unconfirmed) apply(avatar, input, prediction, true);
    }
    if (!predicted_ || !continues(*predicted_, avatar)) {
        jump_to(avatar);
        return false;
    }
    bool is_correction = false;
    for (const Slot& slot : avatar.kind().slots()) {
        if (!slot.is_smoothed()) continue;
        const Vec3 shift = displacement(*predicted_, avatar, slot);
        if (shift == Vec3{}) continue;
        displace(interpolated_, slot, shift);
        errors_[slot.offset] = errors_[slot.offset] - shift;
        is_correction |= largest_component(shift) > slot.precision;
    }
    predicted_ = std::move(avatar);
    return is_correction;
}

void Predictor::step(const wire::Input& input, const Prediction& prediction) {
    if (!predicted_) return;
    apply(*predicted_, input, prediction, false);
    if (!continues(interpolated_, *predicted_)) jump_to(*predicted_);
}

void Predictor::interpolate(double fraction) {
    if (predicted_) blend(interpolated_, interpolated_, *predicted_, fraction);
}

void Predictor::decay_errors(double ticks, const Prediction& prediction) {
    // A twentieth of an error is left after `Prediction::ease`.
    constexpr double time_constants = 3;
    const double span = rates_.frames_in(prediction.ease);
    const double kept = span > 0 ? portable::exp(-time_constants * ticks / span) : 0;
    for (Vec3& error : errors_) error = largest_component(error) > 1e-12 ? error * kept : Vec3{};
}

const Entity* Predictor::draw() {
    if (!predicted_) return nullptr;
    drawn_ = *predicted_;
    blend(drawn_, interpolated_, interpolated_, 0);
    for (const Slot& slot : drawn_.kind().slots()) {
        if (slot.is_smoothed()) displace(drawn_, slot, errors_[slot.offset]);
    }
    return &drawn_;
}

void Predictor::apply(Entity& avatar, const wire::Input& input, const Prediction& prediction,
                      bool is_replay) const {
    // The server steps with the quantized input, so the prediction must too. A step that throws, or leaves
    // values that cannot be drawn, changes nothing.
    Entity stepped = avatar;
    prediction.step(stepped, *dequantize(input_, input.values), {rates_.tick_seconds(), is_replay});
    if (stepped.id() == avatar.id() && stepped.is(avatar.kind()) && !check(stepped))
        avatar = std::move(stepped);
}

void Predictor::jump_to(const Entity& avatar) {
    interpolated_ = avatar;
    predicted_ = interpolated_;
    errors_.assign(interpolated_.numbers().size(), {});
}

}  // namespace tickwire
