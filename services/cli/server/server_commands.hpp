#pragma once

#include "services/cli/command.hpp"

#include <tickwire/main.hpp>

namespace tickwire::cli {

/// `serve`, `gateway` and `simulation`. The program must outlive them.
[[nodiscard]] std::vector<Command> server_commands(const Program& program);

}  // namespace tickwire::cli
