#pragma once

#include "services/runtime/event_loop.hpp"

#include <boost/asio/ip/tcp.hpp>

#include <memory>
#include <string>

namespace tickwire {

using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Executor>;
using Endpoint = boost::asio::ip::tcp::endpoint;

/// Such as 127.0.0.1:8080 or [::1]:8080.
[[nodiscard]] std::string to_string(const Endpoint& endpoint);

/// Makes the socket non-blocking, and has the kernel send at once and hold back little.
[[nodiscard]] ErrorCode tune_for_latency(Socket& socket);

/// Makes an idle, non-blocking socket one of that loop's. After an error it is good only for destroying.
[[nodiscard]] ErrorCode move_to(const Executor& loop, Socket& socket);

/// Closes at once, which cancels whatever waits on the socket.
void close_now(Socket& socket);

/// Stops sending, then discards input until the other end closes. Closing with input unread would reset the
/// connection, and could destroy our last words on their way. It keeps `owner` alive meanwhile, who must own
/// the socket and set the time limit.
void close_gracefully(Socket& socket, std::shared_ptr<void> owner);

}  // namespace tickwire
