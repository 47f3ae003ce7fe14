#pragma once

#include "services/gateway/tcp/connection_context.hpp"
#include "services/gateway/tcp/socket.hpp"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

namespace tickwire {

using UpgradeRequest = boost::beast::http::request<boost::beast::http::empty_body>;

/// Answers the handshake, then joins the socket to the service until either of them ends the connection. The
/// ticket is held for as long as the socket is.
void serve_websocket(Socket socket, ConnectionPermit permit, const UpgradeRequest& request, Service& service,
                     ConnectionContext& context);

}  // namespace tickwire
