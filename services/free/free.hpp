#pragma once

#include "services/free/rules.hpp"

#include <tickwire/game.hpp>

namespace tickwire::free_game {

/// The game "free", whose clients spawn and move entities of their own.
[[nodiscard]] GameDefinition definition(const Rules& rules);

}  // namespace tickwire::free_game
