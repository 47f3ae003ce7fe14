#pragma once

#include <tickwire/prediction.hpp>
#include <tickwire/scene.hpp>

#include <cstdint>
#include <functional>
#include <string>

namespace tickwire {

/// How `tickwire bots` plays a game. A game without a `Bot` is played with random inputs.
struct Bot {
    /// Called for each drawn frame to set the player's input. `input` keeps its values from the previous
    /// call. `avatar` may be 0, or missing from the scene. An exception ends the run.
    using Brain = std::function<void(const Scene& scene, EntityId avatar, Record& input)>;

    std::string game;
    /// Called once for each bot, with a different seed each time.
    std::function<Brain(std::uint64_t seed)> create;
    /// Without a `step`, bots predict nothing and so report no corrections.
    Prediction prediction;
};

}  // namespace tickwire
