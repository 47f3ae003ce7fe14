#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwire::nats {

struct Server {
    /// Host and port: all of a URL that may be shown.
    std::string address;
    bool needs_tls = false;
    std::string user;
    std::string password;
    std::string token;
};

/// Reads one or more URLs with commas between. Throws std::runtime_error, whose text quotes none of them.
[[nodiscard]] std::vector<Server> parse_servers(std::string_view urls);

}  // namespace tickwire::nats
