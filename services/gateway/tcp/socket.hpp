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

/// Makes the socket non-blocking, turns Nagle's algorithm off, and limits the kernel's unsent bytes.
[[nodiscard]] ErrorCode tune_for_latency(Socket& socket);

/// Moves an idle, non-blocking socket to another event loop. After an error the socket can only be destroyed.
[[nodiscard]] ErrorCode move_to(const Executor& loop, Socket& socket);

/// Closes at once, which cancels whatever waits on the socket.
void close_now(Socket& socket);

/// Stops sending, then discards input until the other end closes. Closing with unread input would reset the
/// connection, which can lose the last bytes sent. Keeps `owner` alive meanwhile, which must own the socket
/// and enforce a time limit.
void close_gracefully(Socket& socket, std::shared_ptr<void> owner);

}  // namespace tickwire
