#pragma once

#include "services/cli/command.hpp"

#include <tickwire/main.hpp>

namespace tickwire::cli {

/// Throws std::logic_error for a malformed name, or for no variable. `flag` must outlive the result.
[[nodiscard]] Flag program_flag(const Program::Flag& flag);

}  // namespace tickwire::cli
