#pragma once

#include "services/tokens/verified_token.hpp"

#include <tickwire/closure.hpp>

#include <tickwire/v1/queue.pb.h>

#include <variant>

namespace tickwire {

/// Reads a client's JSON, and checks it against every limit that does not depend on the queue.
[[nodiscard]] std::variant<v1::FindMatch, Closure> parse_find_match(std::string_view text);

/// Verifies the token, and returns what the matcher is to be told, or why the client may not wait.
[[nodiscard]] std::variant<v1::QueueRequest, Closure> authorize_wait(const v1::FindMatch& wish,
                                                                     const VerifyToken& verify);

[[nodiscard]] std::string to_json(const v1::QueueNews& news);

}  // namespace tickwire
