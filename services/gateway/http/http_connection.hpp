#pragma once

#include "services/gateway/tcp/connection_context.hpp"
#include "services/gateway/tcp/socket.hpp"

namespace tickwire {

/// Answers requests on the socket until it closes, times out or becomes a WebSocket. The permit is held until
/// the socket closes.
void serve_http(Socket socket, ConnectionPermit permit, ConnectionContext& context);

}  // namespace tickwire
