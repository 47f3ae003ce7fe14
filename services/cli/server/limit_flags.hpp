#pragma once

#include "services/cli/command.hpp"
#include "services/cli/server/server_options.hpp"

namespace tickwire::cli {

/// Adds the limits that apply to the options' role. The options must outlive the flags.
void add_limits(Flags& flags, ServerOptions& options);

}  // namespace tickwire::cli
