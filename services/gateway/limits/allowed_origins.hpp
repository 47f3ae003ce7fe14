#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace tickwire {

/// The origins whose pages may use the server. While the set is empty, every origin may.
class AllowedOrigins {
public:
    /// Returns false unless `origin` is a scheme, a host and an optional port, such as
    /// https://game.example:3001.
    [[nodiscard]] bool add(std::string_view origin);

    /// Checks a request's Origin header, and logs a refusal. Only browsers send the header, so a request
    /// without it is admitted. The Host header is not used, since proxies change it.
    [[nodiscard]] bool admits(std::string_view origin) const;

    /// The Access-Control-Allow-Origin with which to answer, if any.
    [[nodiscard]] std::optional<std::string> cors_header_for(std::string_view origin) const;

private:
    /// Normalized to the form that browsers send.
    std::set<std::string, std::less<>> origins_;
};

}  // namespace tickwire
