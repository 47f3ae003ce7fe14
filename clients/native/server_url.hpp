#pragma once

#include <string>
#include <string_view>

namespace tickwire {

/// Where a server is.
struct ServerUrl {
    bool secure = false;
    /// A name or an address, without brackets.
    std::string host;
    std::string port;
    /// The host and port as they were written, for the Host header and for messages.
    std::string authority;
    /// The path beneath which the server's routes are, without a slash at its end.
    std::string prefix;
    /// Goes with every request.
    std::string query;
    /// Where a WebSocket connects.
    std::string socket_route = "/ws";

    /// Takes a ws, wss, http or https URL.
    /// Throws std::invalid_argument, with a message that can be shown to a person.
    [[nodiscard]] static ServerUrl from_base(std::string_view base);

    /// The path and query to request for a route such as "/ws". `parameter` is an encoded `name=value`.
    [[nodiscard]] std::string target_of(std::string_view route, std::string_view parameter = "") const;
};

}  // namespace tickwire
