#pragma once

#include "examples/free/rules.hpp"

#include <tickwire/game.hpp>

namespace free_game {

/// The game "free", whose clients spawn and move entities of their own.
[[nodiscard]] tickwire::GameDefinition definition(const Rules& rules);

}  // namespace free_game
