#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace tickwire {

/// The sites whose pages may use the server. Until one is added, all may.
class AllowedOrigins {
public:
    /// False unless it is a scheme, a host and perhaps a port, such as https://game.example:3001.
    [[nodiscard]] bool add(std::string_view origin);

    /// Judges a request's Origin header, and logs a refusal. Only browsers send one, so a request without it
    /// is admitted. The Host header plays no part, since proxies change it.
    [[nodiscard]] bool admits(std::string_view origin) const;

    /// The Access-Control-Allow-Origin with which to answer, if any.
    [[nodiscard]] std::optional<std::string> cors_header_for(std::string_view origin) const;

private:
    /// As browsers write them.
    std::set<std::string, std::less<>> origins_;
};

}  // namespace tickwire
