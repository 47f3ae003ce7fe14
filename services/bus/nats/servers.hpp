#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwire::nats {

struct Server {
    /// Host and port: the only part of the URL that is safe to log.
    std::string address;
    bool needs_tls = false;
    std::string user;
    std::string password;
    std::string token;
};

/// Parses one or more comma-separated URLs. Throws std::runtime_error, whose text quotes no URL.
[[nodiscard]] std::vector<Server> parse_servers(std::string_view urls);

}  // namespace tickwire::nats
