#pragma once

#include <tickwire/state.hpp>

#include <functional>

namespace tickwire {

struct StepInfo {
    /// The length of a tick.
    double seconds = 0;
    /// This input has been stepped before. Start sounds and animations only when it has not.
    bool is_replay = false;
};

/// Shows the player's own moves at once, instead of a round trip later.
struct Prediction {
    /// Does to the avatar what the server's `Game::apply_input` does. Without it, nothing is predicted.
    /// It must not call the client.
    std::function<void(Entity& avatar, const Record& input, StepInfo step)> step;

    /// Whether the inputs that the server has yet to apply are replayed on each of its states. Turn it off
    /// only to show why it is needed.
    bool reconcile = true;

    /// How long a correction takes to mostly disappear. Typically 50 to 200 ms.
    Duration ease = std::chrono::milliseconds{100};
};

}  // namespace tickwire
