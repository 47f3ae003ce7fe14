#pragma once

#include <tickwire/state.hpp>

#include <functional>

namespace tickwire {

struct StepInfo {
    /// The length of a tick.
    double seconds = 0;
    /// True when reconciliation replays an input. Start sounds and animations only when this is false.
    bool is_replay = false;
};

/// Shows the player's own moves at once, instead of a round trip later.
struct Prediction {
    /// Does to the avatar what the server's `Game::apply_input` does. If empty, nothing is predicted. The
    /// function must not call the client.
    std::function<void(Entity& avatar, const Record& input, StepInfo step)> step;

    /// Whether each snapshot is followed by a replay of the inputs that the server has yet to apply. Turn
    /// this off only to demonstrate why reconciliation is needed.
    bool reconcile = true;

    /// How long a correction takes to mostly disappear. Typically 50 to 200 ms.
    Duration ease = std::chrono::milliseconds{100};
};

}  // namespace tickwire
