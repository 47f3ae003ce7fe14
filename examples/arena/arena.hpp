#pragma once

#include <tickwire/game.hpp>

namespace arena {

/// A top-down game with walls and a few bots.
[[nodiscard]] tickwire::GameDefinition definition();

}  // namespace arena
