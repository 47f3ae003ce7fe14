#include "clients/core/prediction/local_player.hpp"

#include "clients/core/wire/client_limits.hpp"

#include <tickwire/limits.hpp>

#include <utility>

namespace tickwire {

LocalPlayer::LocalPlayer(const RoomInfo& room)
    : rates_(room.rates), clock_(room.rates), predictor_(room.schema.input, room.rates) {}

void LocalPlayer::handle_snapshot(const wire::Personal& personal, const Entity* avatar, TimePoint now) {
    inputs_.confirm(personal.last_input);
    clock_.handle_spare_inputs(personal.spare_inputs, now);
    if (avatar != nullptr) {
        server_avatar_ = *avatar;
    } else {
        server_avatar_.reset();
        predictor_.reset();
    }
}

bool LocalPlayer::advance(Smoother& smoother, const Context& context, TimePoint now) {
    const bool was_corrected = reconcile(context.prediction);
    double ticks = clock_.advance(now);
    predictor_.decay_errors(ticks, context.prediction);

    // When the controls change, the next input is taken ahead of its tick, so that the change shows in this
    // drawn frame.
    if (context.controls.has_changed() && ticks_left_ <= 1) {
        ticks_left_ += 1;
        take_input(context);
    }
    while (ticks >= ticks_left_) {
        ticks -= std::exchange(ticks_left_, 1);
        predictor_.interpolate(1);
        take_input(context);
    }
    predictor_.interpolate(ticks / ticks_left_);
    ticks_left_ -= ticks;

    if (const Entity* predicted = predictor_.draw()) {
        Entity* drawn = smoother.overdraw(predicted->id());
        if (drawn != nullptr && drawn->is(predicted->kind())) *drawn = *predicted;
    }
    return was_corrected;
}

void LocalPlayer::write(wire::Update& update) {
    if (inputs_.has_unsent()) update.inputs.first = inputs_.next_number();
    // The inputs total at most twice `max_sent_bytes`, which leaves half of a message for events.
    std::size_t bytes = 0;
    while (inputs_.has_unsent() && update.inputs.items.size() < limits::inputs_per_message &&
           bytes < max_sent_bytes) {
        bytes += sent_bytes(update.inputs.items.emplace_back(inputs_.take_unsent()).values);
    }
}

bool LocalPlayer::reconcile(const Prediction& prediction) {
    if (!prediction.step) predictor_.reset();
    if (!prediction.step || !server_avatar_) return false;
    return predictor_.reconcile(*std::exchange(server_avatar_, std::nullopt), inputs_.items(), prediction);
}

void LocalPlayer::take_input(const Context& context) {
    const double max_unconfirmed = rates_.frames_in(context.round_trip + max_backlog) + rates_.send_every;
    if (static_cast<double>(inputs_.items().size()) > max_unconfirmed) return;
    inputs_.add(context.controls.take());
    predictor_.step(inputs_.items().back(), context.prediction);
}

}  // namespace tickwire
