#include "services/gateway/tcp/socket.hpp"

#include <netinet/tcp.h>
#include <unistd.h>

#include <array>
#include <tuple>

namespace tickwire {
namespace {

/// By default the kernel would buffer megabytes for a client that has stopped reading, all stale on arrival.
constexpr int max_unsent_bytes = 32 * 1024;

/// More than both kernels can have buffered. A peer that sends more is ignoring the close.
constexpr std::size_t max_discarded_bytes = std::size_t{16} * 1024 * 1024;

void discard_input(Socket& socket, std::shared_ptr<void> owner, std::size_t discarded = 0) {
    if (discarded > max_discarded_bytes) return close_now(socket);
    socket.async_wait(Socket::wait_read,
                      [&socket, discarded, owner = std::move(owner)](ErrorCode error) mutable {
                          std::array<char, 16'384> ignored;
                          if (!error) discarded += socket.read_some(boost::asio::buffer(ignored), error);
                          if (error && error != boost::asio::error::would_block) return close_now(socket);
                          discard_input(socket, std::move(owner), discarded);
                      });
}

}  // namespace

std::string to_string(const Endpoint& endpoint) {
    const std::string address = endpoint.address().to_string();
    return (endpoint.address().is_v6() ? '[' + address + ']' : address) + ':' +
           std::to_string(endpoint.port());
}

ErrorCode tune_for_latency(Socket& socket) {
    // Only a hint, which some sandboxed kernels lack.
    ::setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes,
                 sizeof max_unsent_bytes);
    ErrorCode error;
    std::ignore = socket.non_blocking(true, error);
    if (!error) std::ignore = socket.set_option(boost::asio::ip::tcp::no_delay{true}, error);
    return error;
}

ErrorCode move_to(const Executor& loop, Socket& socket) {
    if (socket.get_executor() == loop) return {};
    ErrorCode error;
    const Endpoint local = socket.local_endpoint(error);
    if (error) return error;
    const int descriptor = socket.release();
    socket = Socket{loop};
    if (socket.assign(local.protocol(), descriptor, error)) {
        ::close(descriptor);
        return error;
    }
    return socket.non_blocking(true, error);
}

void close_now(Socket& socket) {
    ErrorCode ignored;
    std::ignore = socket.close(ignored);
}

void close_gracefully(Socket& socket, std::shared_ptr<void> owner) {
    ErrorCode error;
    std::ignore = socket.shutdown(Socket::shutdown_send, error);
    if (error) return close_now(socket);
    discard_input(socket, std::move(owner));
}

}  // namespace tickwire
