#pragma once

#include "proto/codec/protocol.hpp"
#include "services/gateway/peer.hpp"

namespace tickwire {

[[nodiscard]] inline Closure unsupported_version(std::uint32_t version) {
    return {CloseCode::unsupported_version, "protocol version " + std::to_string(version) +
                                                " is not supported; this server speaks version " +
                                                std::to_string(protocol_version)};
}

/// What handles a WebSocket's messages: `Gateway` for a client, or `Hosting` for a host.
class Service {
public:
    virtual ~Service() = default;

    /// The peer must live until `handle_close`, or until the service closes it.
    [[nodiscard]] virtual ConnectionId handle_open(Peer& peer, TimePoint now) = 0;

    // The next three ignore a connection that the service has closed.

    virtual void handle_message(ConnectionId id, std::string_view message, TimePoint now) = 0;
    /// The code is from the other end's close frame, or `lost`.
    virtual void handle_close(ConnectionId id, CloseCode code, TimePoint now) = 0;
    /// Ends a connection for a reason that only the socket layer can see, such as a text message.
    virtual void close(ConnectionId id, const Closure& closure, TimePoint now) = 0;

    virtual void close_all(const Closure& closure, TimePoint now) = 0;
};

}  // namespace tickwire
