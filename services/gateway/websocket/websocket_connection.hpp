#pragma once

#include "services/gateway/tcp/connection_context.hpp"
#include "services/gateway/tcp/socket.hpp"
#include "services/gateway/websocket/message_reader.hpp"

namespace tickwire {

/// Answers the handshake, then connects the socket to the service until either ends the connection. The
/// permit is held until the socket closes.
void serve_websocket(Socket socket, ConnectionPermit permit, const UpgradeRequest& request, Service& service,
                     ConnectionContext& context);

}  // namespace tickwire
