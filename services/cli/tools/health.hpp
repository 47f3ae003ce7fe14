#pragma once

#include <cstdint>
#include <string>

namespace tickwire {

struct HealthOptions {
    /// The server's own --host value, so it may be 0.0.0.0 or ::.
    std::string host = "127.0.0.1";
    std::uint16_t port = 8080;
    /// Asks /readyz instead of /healthz.
    bool ready = false;
};

/// Prints the server's answer if the status is 200. Otherwise throws std::runtime_error with the cause.
void check_health(const HealthOptions& options);

}  // namespace tickwire
