#include "clients/core/prediction/local_player.hpp"

#include "clients/core/wire/client_limits.hpp"
#include "clients/core/wire/translation.hpp"
#include "proto/codec/protocol.hpp"
#include "proto/model/predicted.hpp"
#include "proto/model/wire_size.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire {

LocalPlayer::LocalPlayer(const RoomInfo& room, std::uint64_t inputs_before)
    : rates_(room.rates),
      is_stamped_(has_predicted_entities(room.schema)),
      clock_(room.rates),
      lead_(room.rates),
      inputs_(inputs_before) {}

void LocalPlayer::handle_new_schema(const Kind& previous_input, const RoomInfo& room,
                                    std::uint64_t inputs_before) {
    if (room.rates != rates_ || has_predicted_entities(room.schema) != is_stamped_)
        *this = {room, inputs_before};
    for (wire::Input& input : inputs_.edit()) translate(input, previous_input, room.schema.input);
}

void LocalPlayer::handle_snapshot(Frame frame, const wire::Personal& personal, Duration round_trip,
                                  TimePoint now) {
    const std::size_t unconfirmed = inputs_.items().size();
    inputs_.confirm(personal.last_input);
    if (!is_stamped_) return clock_.handle_spare_inputs(personal.spare_inputs, now);
    lead_.handle_snapshot(frame, round_trip, now);
    if (const std::size_t count = unconfirmed - inputs_.items().size(); count > 0)
        lead_.handle_confirmation(count, personal.lateness);
}

bool LocalPlayer::advance(const Context& context, TimePoint now) {
    const std::optional<double> due = ticks_due(now);
    if (!due) return false;
    double ticks = *due;
    Predictor& predictor = context.predictor;
    const bool was_corrected = predictor.reconcile(inputs_.items(), last_stamp_, context.prediction);

    // When the controls change, the next input is taken ahead of its tick, so that the change shows in this
    // drawn frame.
    if (context.controls.has_changed() && ticks_left_ <= 1) {
        ticks_left_ += 1;
        take_input(context);
    }
    while (ticks >= ticks_left_) {
        ticks -= std::exchange(ticks_left_, 1);
        predictor.interpolate(1);
        take_input(context);
    }
    predictor.interpolate(ticks / ticks_left_);
    ticks_left_ -= ticks;
    // After the steps, since how fast an error may shrink depends on the newest velocity.
    predictor.decay_errors(*due, context.prediction);
    return was_corrected;
}

void LocalPlayer::write(wire::Update& update) {
    if (inputs_.has_unsent()) update.inputs.first = inputs_.next_number();
    lead_.handle_sent();
    // The inputs total at most twice `max_sent_bytes`, which leaves half of a message for events.
    std::size_t bytes = 0;
    while (inputs_.has_unsent() && update.inputs.items.size() < limits::inputs_per_message &&
           bytes < max_sent_bytes) {
        const wire::Input& input = update.inputs.items.emplace_back(inputs_.take_unsent());
        bytes += sent_bytes(input.values) + max_wire_size(input.leads) + max_wire_size(input.drawn);
        sent_stamp_ = input.frame;
        sent_seen_ = input.seen;
    }
}

void LocalPlayer::resend() {
    inputs_.resend();
    last_needed_ = inputs_.last_number();
    sent_stamp_ = 0;
}

std::optional<double> LocalPlayer::ticks_due(TimePoint now) {
    if (!is_stamped_) return clock_.advance(now);
    const std::optional<double> time = lead_.advance(now);
    if (!time) return std::nullopt;
    const double ticks = std::clamp(*time + ticks_left_ - static_cast<double>(last_stamp_), 0.0, 0x1p53);
    if (ticks <= rates_.frames_in(InputClock::max_catch_up) + 1) return ticks;
    // Inputs for the frames of a long pause would only be late.
    const double skipped = std::floor(ticks);
    last_stamp_ += static_cast<Frame>(skipped);
    return ticks - skipped;
}

void LocalPlayer::take_input(const Context& context) {
    if (is_stamped_) ++last_stamp_;
    const Duration confirmation_time = context.round_trip + (is_stamped_ ? max_repeat_wait : Duration{});
    const double max_unconfirmed = rates_.frames_in(confirmation_time + max_backlog) + rates_.send_every;
    if (static_cast<double>(inputs_.items().size()) > max_unconfirmed) return;
    const bool has_changed = context.controls.has_changed();
    inputs_.add(context.controls.take(last_stamp_));
    const wire::Input& input = inputs_.items().back();
    const bool is_repeat = !has_changed && input.presses.empty();
    if (is_stamped_) {
        lead_.handle_input();
        if (!is_repeat) last_change_ = inputs_.last_number();
    }
    // A queue has no stand-ins: an input that is kept back stops the avatar, and then delays the next change.
    if (!is_stamped_ || !is_repeat || !can_wait(input)) last_needed_ = inputs_.last_number();
    context.predictor.step(input, context.prediction);
}

bool LocalPlayer::can_wait(const wire::Input& repeat) const {
    const Frame age = repeat.frame - sent_stamp_;
    if (sent_stamp_ == 0 || age >= rates_.whole_frames_in(max_repeat_wait)) return false;
    // A stand-in has the last leads, no drawn positions, and a `seen` that goes on by one frame in each
    // frame.
    const auto drift = static_cast<std::int64_t>(repeat.seen - sent_seen_) - age * seen_per_frame;
    return repeat.leads.empty() && repeat.drawn.empty() && std::abs(drift) <= seen_per_frame / 2;
}

}  // namespace tickwire
