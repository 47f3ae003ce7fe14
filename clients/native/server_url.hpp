#pragma once

#include <string>
#include <string_view>

namespace tickwire {

/// Where a server's WebSocket is.
struct ServerUrl {
    bool secure = false;
    /// A name or an address, without brackets.
    std::string host;
    std::string port;
    /// The host and port as they were written, for the Host header and for messages.
    std::string authority;
    /// The path and query to request.
    std::string target;

    /// Appends /ws to a ws, wss, http or https URL, keeping its path and query.
    /// Throws std::invalid_argument, with a message that can be shown to a person.
    [[nodiscard]] static ServerUrl from_base(std::string_view base);
};

}  // namespace tickwire
