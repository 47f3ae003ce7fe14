#pragma once

#include "services/simulation/simulation_options.hpp"

#include <tickwire/game.hpp>

#include <vector>

namespace tickwire {

/// Throws std::invalid_argument, naming the cause, for a bad name, schema, rate or other setting of a game.
void validate(const std::vector<GameDefinition>& games, const SimulationOptions& options);

}  // namespace tickwire
