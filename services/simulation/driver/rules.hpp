#pragma once

#include <tickwire/game.hpp>

namespace tickwire {

/// Which of its optional calls a game defines. A room does no work for the others.
struct Rules {
    bool has_tick = true;
    bool has_apply_input = true;
    bool has_can_see = false;
};

[[nodiscard]] Rules rules_of(const Game& game);

}  // namespace tickwire
