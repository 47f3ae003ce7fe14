#pragma once

#include <tickwire/game.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tickwire {

struct ServeOptions {
    std::string host = "127.0.0.1";
    std::uint16_t port = 8080;
    Rates rates;
    std::vector<GameDefinition> games;
    /// Paths whose URLs are printed at the start.
    std::vector<std::string> pages{"/"};
};

/// Runs a gateway and a simulation on this thread until SIGINT or SIGTERM. Throws if they cannot start.
void serve(const ServeOptions& options);

}  // namespace tickwire
