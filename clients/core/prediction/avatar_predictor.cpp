#include "clients/core/prediction/avatar_predictor.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void AvatarPredictor::handle_snapshot(Frame frame, const std::optional<Entity>& avatar) {
    frame_ = frame;
    server_avatar_ = avatar;
    if (!avatar) reset();
}

bool AvatarPredictor::reconcile(std::span<const wire::Input> unconfirmed, Frame /*last_stamp*/,
                                const Prediction& prediction) {
    if (!prediction.step) reset();
    if (!prediction.step || !server_avatar_) return false;
    Entity avatar = *std::exchange(server_avatar_, std::nullopt);
    if (prediction.reconcile) {
        const Frame server_frame = frame_;
        for (const wire::Input& input : unconfirmed) {
            // The server has stood in for a stamped input whose frame has passed, and owes only a press.
            const bool is_passed_over =
                input.frame != 0 && input.frame <= server_frame && input.presses.empty();
            if (!is_passed_over) apply(avatar, input, prediction, true);
        }
    }
    if (!avatar_) avatar_.emplace(avatar);
    return avatar_->correct(avatar);
}

void AvatarPredictor::decay_errors(double ticks, const Prediction& prediction) {
    if (!avatar_) return;
    const double kept = share_kept(ticks, rates_.frames_in(prediction.ease));
    for (Vec3& error : avatar_->errors()) error = error * kept;
}

void AvatarPredictor::step(const wire::Input& input, const Prediction& prediction) {
    if (!avatar_) return;
    Entity next = avatar_->predicted();
    apply(next, input, prediction, false);
    avatar_->step(next);
}

void AvatarPredictor::interpolate(double fraction) {
    if (avatar_) avatar_->interpolate(fraction);
}

void AvatarPredictor::draw_over(Smoother& smoother) {
    if (!avatar_) return;
    const Entity& predicted = avatar_->draw();
    Entity* drawn = smoother.overdraw(predicted.id());
    if (drawn != nullptr && drawn->is(predicted.kind())) *drawn = predicted;
}

void AvatarPredictor::apply(Entity& avatar, const wire::Input& input, const Prediction& prediction,
                            bool is_replay) {
    frame_ = input.frame != 0 ? input.frame : frame_ + 1;
    // The server steps with the quantized input, so the prediction must too. A step that throws, or leaves
    // values that cannot be drawn, changes nothing.
    Entity stepped = avatar;
    prediction.step(stepped, *dequantize(input_, input.values), {rates_.tick_seconds(), is_replay, frame_});
    if (stepped.id() == avatar.id() && stepped.is(avatar.kind()) && !check(stepped))
        avatar = std::move(stepped);
}

}  // namespace tickwire
