#pragma once

#include <cstdint>
#include <string>

namespace tickwire {

struct HealthOptions {
    /// As the server was given it, so it may stand for every interface.
    std::string host = "127.0.0.1";
    std::uint16_t port = 8080;
    /// Asks /readyz instead of /healthz.
    bool ready = false;
};

/// Prints the server's answer if it is good. Otherwise throws std::runtime_error, saying why.
void check_health(const HealthOptions& options);

}  // namespace tickwire
