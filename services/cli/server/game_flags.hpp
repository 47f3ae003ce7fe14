#pragma once

#include "services/cli/command.hpp"
#include "services/cli/server/server_options.hpp"

#include <tickwire/main.hpp>

namespace tickwire::cli {

/// Adds the flags that choose and set up the games, and has the command define its games before it runs. Call
/// it after adding the other flags: it throws std::logic_error if one of `Program::flags` has a name in use.
void add_games(Command& command, const Program& program, ServerOptions& options);

}  // namespace tickwire::cli
