#pragma once

#include <stdexcept>
#include <string>

namespace tickwire {

/// Why a request has no reply. After any code but `failed`, the game may or may not have handled the request.
class RequestError : public std::runtime_error {
public:
    enum class Code {
        /// The game failed the request. `what()` is the game's message.
        failed,
        timed_out,
        /// The client has closed for good.
        closed,
        /// The room was rolled back, restarted or moved before it answered, or no longer has the answer.
        lost,
    };

    RequestError(Code cause, const std::string& message) : std::runtime_error(message), code(cause) {}

    Code code;
};

}  // namespace tickwire
