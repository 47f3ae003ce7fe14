#pragma once

#include <tickwire/game.hpp>

namespace arena {

/// A top-down shooter with walls, health packs and bots. Join options: "name", and "bots" ("0" for none).
[[nodiscard]] tickwire::GameDefinition definition();

}  // namespace arena
