#pragma once

#include "services/cli/server/server_options.hpp"

namespace tickwire {

/// Runs a gateway, a simulation or both until SIGINT or SIGTERM. Throws if they cannot start.
void serve(const ServerOptions& options);

}  // namespace tickwire
