#pragma once

#include <tickwire/prediction.hpp>
#include <tickwire/scene.hpp>

#include <cstdint>
#include <functional>
#include <string>

namespace tickwire {

/// How `tickwire bots` plays a game. A game without one is played with random inputs.
struct Bot {
    /// Called for each drawn frame, to set what the player holds. `input` is as the previous call left it.
    /// The avatar may be 0, or missing from the scene. An exception ends the run.
    using Brain = std::function<void(const Scene& scene, EntityId avatar, Record& input)>;

    std::string game;
    /// Called once for each bot, each time with another seed.
    std::function<Brain(std::uint64_t seed)> create;
    /// Without a step nothing is predicted, and so nothing is corrected.
    Prediction prediction;
};

}  // namespace tickwire
