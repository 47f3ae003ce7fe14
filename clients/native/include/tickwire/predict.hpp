#pragma once

#include <tickwire/game.hpp>
#include <tickwire/prediction.hpp>

namespace tickwire {

/// Predicts every kind that is marked `Kind::predicted`, by running the server's own Game inside `sample`. Of
/// that Game a client calls only the constructor, `apply_input`, `tick` and the physics hooks. A replay
/// restores the entities and the room's properties, and not the Game's members. See docs/prediction.md.
[[nodiscard]] Prediction predict(std::function<std::unique_ptr<Game>(World&)> create);

/// `Rules` is constructed from a `World&` and the arguments, as by `define_game`.
template <std::derived_from<Game> Rules, class... Arguments>
[[nodiscard]] Prediction predict(Arguments... arguments) {
    return predict(detail::game_factory<Rules>(std::move(arguments)...));
}

}  // namespace tickwire
