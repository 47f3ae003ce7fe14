#include "clients/core/prediction/local_player.hpp"

#include <tickwire/limits.hpp>

#include <utility>

namespace tickwire {

LocalPlayer::LocalPlayer(const RoomInfo& room)
    : rates_(room.rates), clock_(room.rates), predictor_(room.schema.input, room.rates) {}

void LocalPlayer::handle_snapshot(const wire::Personal& personal, const Entity* avatar, TimePoint now) {
    inputs_.confirm(personal.last_input);
    clock_.handle_spare_inputs(personal.spare_inputs, now);
    if (avatar != nullptr) {
        authority_ = *avatar;
    } else {
        authority_.reset();
        predictor_.reset();
    }
}

bool LocalPlayer::advance(Scene& scene, const Surroundings& surroundings, TimePoint now) {
    const bool was_corrected = reconcile(surroundings.prediction);
    double ticks = clock_.advance(now);
    predictor_.ease(ticks, surroundings.prediction);

    // A change does not wait for its tick: the next input is taken early, so that it shows in this very
    // frame.
    if (surroundings.controls.has_changed() && ticks_left_ <= 1) {
        ticks_left_ += 1;
        take_input(surroundings);
    }
    while (ticks >= ticks_left_) {
        ticks -= std::exchange(ticks_left_, 1);
        predictor_.glide(1);
        take_input(surroundings);
    }
    predictor_.glide(ticks / ticks_left_);
    ticks_left_ -= ticks;

    if (const Entity* predicted = predictor_.draw()) {
        Entity* drawn = scene.find(predicted->id());
        if (drawn != nullptr && drawn->is(predicted->kind())) *drawn = *predicted;
    }
    return was_corrected;
}

void LocalPlayer::write(wire::Update& update) {
    if (inputs_.has_unsent()) update.inputs.first = inputs_.next_number();
    while (inputs_.has_unsent() && update.inputs.items.size() < limits::inputs_per_message) {
        update.inputs.items.push_back(inputs_.take_unsent());
    }
}

bool LocalPlayer::reconcile(const Prediction& prediction) {
    if (!prediction.step) predictor_.reset();
    if (!prediction.step || !authority_) return false;
    return predictor_.reconcile(*std::exchange(authority_, std::nullopt), inputs_.items(), prediction);
}

void LocalPlayer::take_input(const Surroundings& surroundings) {
    const double most = rates_.frames_in(surroundings.round_trip + max_backlog) + rates_.send_every;
    if (static_cast<double>(inputs_.items().size()) > most) return;
    inputs_.add(surroundings.controls.take());
    predictor_.step(inputs_.items().back(), surroundings.prediction);
}

}  // namespace tickwire
