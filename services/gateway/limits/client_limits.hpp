#pragma once

#include "services/gateway/token_bucket.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/limits.hpp>

#include <optional>

namespace tickwire {

namespace v1 {
class ClientMessage;
}

/// What one client may ask of a gateway's core. The sizes can only be lower than the protocol's own.
struct ClientLimits {
    /// Of each string in join options, inputs and events.
    std::size_t string_bytes = limits::string_bytes;
    /// How many of a room's events a client may fall behind by.
    std::size_t event_backlog = limits::event_backlog;
    /// Further requests are ignored. A client that still cannot decode asks again with each snapshot.
    TokenBucket::Rate keyframes{.per_second = 2, .burst = std::chrono::seconds{10}};
};

[[nodiscard]] std::optional<Closure> check_string_sizes(const v1::ClientMessage& message,
                                                        std::size_t max_bytes);

}  // namespace tickwire
