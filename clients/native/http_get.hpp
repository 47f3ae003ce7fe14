#pragma once

#include "clients/native/server_url.hpp"

#include <tickwire/time.hpp>

#include <optional>
#include <string>

namespace tickwire {

struct HttpAnswer {
    static constexpr unsigned ok = 200;
    static constexpr unsigned bad_request = 400;
    static constexpr unsigned unauthorized = 401;

    unsigned status = 0;
    std::string body;
};

/// Makes one request on the caller's thread, with a bearer token unless `token` is empty. Returns nothing if
/// the answer is not complete in time. Throws std::runtime_error for any other failure.
[[nodiscard]] std::optional<HttpAnswer> http_get(const ServerUrl& server, const std::string& target,
                                                 const std::string& token, Duration timeout);

}  // namespace tickwire
