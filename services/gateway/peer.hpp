#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tickwire {

using ConnectionId = std::uint64_t;

/// One WebSocket, as a `Service` sees it. Its methods must not call back into the service.
class Peer {
public:
    virtual ~Peer() = default;

    /// Sends the parts, joined, as one binary message. They need to live only during the call.
    virtual void send(std::span<const std::string_view> parts) = 0;

    /// Whether earlier bytes are still waiting for the socket to take them.
    [[nodiscard]] virtual bool is_backed_up() const = 0;

    /// Returns a refusal if the client's address has named too many rooms that did not exist. Otherwise
    /// counts the room against that limit, unless it is known to exist.
    [[nodiscard]] virtual std::optional<Closure> admit_room(bool /*exists*/, TimePoint /*now*/) {
        return std::nullopt;
    }

    /// Counts bytes against the connection's rate limit as if they had been read, or returns why it must
    /// close.
    [[nodiscard]] virtual std::optional<Closure> admit_bytes(std::size_t /*count*/) { return std::nullopt; }

    /// Whether the connection comes from this machine, and not through a proxy.
    [[nodiscard]] virtual bool is_local() const { return false; }

    /// Lifts the connection's rate limits, and allows `max_bytes` both in a message and in its write queue.
    virtual void trust(std::size_t /*max_bytes*/) {}

    /// Starts the closing handshake. The service has forgotten the peer, and will not use it again.
    virtual void close(const Closure& closure) = 0;
};

}  // namespace tickwire
