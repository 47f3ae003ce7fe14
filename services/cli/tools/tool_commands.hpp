#pragma once

#include "services/cli/command.hpp"

#include <tickwire/main.hpp>

namespace tickwire::cli {

/// `health`, `watch`, `bots` and `token`. The program must outlive them.
[[nodiscard]] std::vector<Command> tool_commands(const Program& program);

}  // namespace tickwire::cli
