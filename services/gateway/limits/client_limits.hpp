#pragma once

#include "services/runtime/token_bucket.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/limits.hpp>

#include <optional>

namespace tickwire {

namespace v1 {
class ClientMessage;
}

/// Limits on one client's messages. The sizes cannot exceed the protocol's own limits.
struct ClientLimits {
    /// The size of each string in join options, inputs and events.
    std::size_t string_bytes = limits::string_bytes;
    /// How many of a room's events a client may fall behind by.
    std::size_t event_backlog = limits::event_backlog;
    /// How often a client may ask for a keyframe. Further requests are ignored, and a client that still
    /// cannot decode asks again after each snapshot.
    TokenBucket::Rate keyframes{.per_second = 2, .burst = std::chrono::seconds{10}};
};

[[nodiscard]] std::optional<Closure> check_string_sizes(const v1::ClientMessage& message,
                                                        std::size_t max_bytes);

}  // namespace tickwire
