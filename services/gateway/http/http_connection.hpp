#pragma once

#include "services/gateway/tcp/connection_context.hpp"
#include "services/gateway/tcp/socket.hpp"

namespace tickwire {

/// Answers requests on the socket until it closes, times out or becomes a WebSocket. The ticket is held for
/// as long as the socket is.
void serve_http(Socket socket, ConnectionPermit permit, ConnectionContext& context);

}  // namespace tickwire
