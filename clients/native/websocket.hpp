#pragma once

#include "clients/native/server_url.hpp"
#include "clients/native/transport.hpp"

#include <tickwire/time.hpp>

#include <boost/asio/io_context.hpp>

namespace tickwire {

struct WebSocketLimits {
    /// For the look-up and the TCP, TLS and WebSocket handshakes together. Later silence is the core's to
    /// judge.
    Duration opening = std::chrono::seconds{10};
    /// Waiting to be written. Past it, the connection closes as `too_slow`.
    std::size_t queued_bytes = std::size_t{1024} * 1024;
};

[[nodiscard]] Dialer websocket_dialer(boost::asio::io_context& io, ServerUrl url,
                                      WebSocketLimits limits = {});

}  // namespace tickwire
