#pragma once

#include "clients/core/connection/unconfirmed.hpp"
#include "clients/core/prediction/controls.hpp"
#include "clients/core/prediction/input_clock.hpp"
#include "clients/core/prediction/predictor.hpp"
#include "clients/interpolation/smoother.hpp"

namespace tickwire {

/// The local player during one epoch. Produces one input per server tick, whatever the display's rate, and
/// predicts the avatar from those inputs.
class LocalPlayer {
public:
    /// How much input may be unconfirmed, beyond one round trip's worth. The server could not catch up on
    /// more, so past this limit no input is taken and the player stands still.
    static constexpr Duration max_backlog = std::chrono::milliseconds{500};

    /// What a drawn frame needs from the rest of the client.
    struct Context {
        Controls& controls;
        const Prediction& prediction;
        Duration round_trip;
    };

    explicit LocalPlayer(const RoomInfo& room);

    /// `avatar` has the exact, unquantized values. It is null if the player has no avatar.
    void handle_snapshot(const wire::Personal& personal, const Entity* avatar, TimePoint now);

    /// Takes the inputs that are due, and draws the predicted avatar over the smoothed avatar. Returns
    /// whether the prediction was corrected.
    bool advance(Smoother& smoother, const Context& context, TimePoint now);

    [[nodiscard]] bool has_unsent() const { return inputs_.has_unsent(); }
    void write(wire::Update& update);
    void resend() { inputs_.resend(); }

private:
    bool reconcile(const Prediction& prediction);
    void take_input(const Context& context);

    Rates rates_;
    InputClock clock_;
    /// Ticks until the next input is due, which is also when the drawn avatar reaches the predicted avatar.
    /// Up to 2.
    double ticks_left_ = 1;
    Unconfirmed<wire::Input> inputs_;
    Predictor predictor_;
    /// The avatar from the newest snapshot. It waits here for `advance`, so that the game's step runs only
    /// while drawing.
    std::optional<Entity> server_avatar_;
};

}  // namespace tickwire
