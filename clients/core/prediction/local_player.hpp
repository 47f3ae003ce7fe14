#pragma once

#include "clients/core/connection/unconfirmed.hpp"
#include "clients/core/prediction/controls.hpp"
#include "clients/core/prediction/input_clock.hpp"
#include "clients/core/prediction/predictor.hpp"

#include <tickwire/scene.hpp>

namespace tickwire {

/// The player's own side of one epoch: one input per server tick, whatever the display's rate, and the avatar
/// as those inputs will leave it.
class LocalPlayer {
public:
    /// How much input may be unconfirmed beyond a round trip. The server could not catch up on more, so past
    /// this the player stands still.
    static constexpr Duration max_backlog = std::chrono::milliseconds{500};

    /// What a drawn frame needs from the rest of the client.
    struct Surroundings {
        Controls& controls;
        const Prediction& prediction;
        Duration round_trip;
    };

    explicit LocalPlayer(const RoomInfo& room);

    /// The avatar has its exact values, or is null if there is none.
    void handle_snapshot(const wire::Personal& personal, const Entity* avatar, TimePoint now);

    /// Takes the inputs that are due, and draws the predicted avatar over the smoothed one. Returns whether
    /// it met a correction.
    bool advance(Scene& scene, const Surroundings& surroundings, TimePoint now);

    [[nodiscard]] bool has_unsent() const { return inputs_.has_unsent(); }
    void write(wire::Update& update);
    void resend() { inputs_.resend(); }

private:
    bool reconcile(const Prediction& prediction);
    void take_input(const Surroundings& surroundings);

    Rates rates_;
    InputClock clock_;
    /// Until the next input is due, which is also when the drawn avatar reaches the predicted one. Up to 2.
    double ticks_left_ = 1;
    Unconfirmed<wire::Input> inputs_;
    Predictor predictor_;
    /// The server's newest word, which waits here so that the game's step runs only while drawing.
    std::optional<Entity> authority_;
};

}  // namespace tickwire
