#pragma once

#include "services/gateway/limits/usage_counter.hpp"
#include "services/gateway/tcp/socket.hpp"

#include <cstdint>
#include <functional>
#include <string>

namespace tickwire {

/// Accepts connections on one port. After a failure, such as running out of descriptors, it waits and
/// retries.
class Listener {
public:
    struct Options {
        /// An address, or a name that resolves to one.
        std::string host;
        /// 0 picks a free port.
        std::uint16_t port = 0;
        /// With this many sockets open, new connections wait in the kernel's accept queue.
        std::size_t max_sockets = 0;
    };

    /// The socket is non-blocking, and counts as open for as long as the handle is held.
    using Handler = std::function<void(Socket, UsageCounter::Handle)>;

    /// Throws std::runtime_error, naming the address and the cause, if it cannot listen.
    Listener(const Executor& executor, const Options& options, Handler handler);

    [[nodiscard]] Endpoint endpoint() const { return acceptor_.local_endpoint(); }

private:
    void accept();
    void accept_waiting();
    void hand_over(Socket socket);
    void pause(const std::string& cause);

    boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, Executor> acceptor_;
    Timer retry_timer_;
    std::size_t max_sockets_;
    Handler handler_;
    UsageCounter sockets_;
    TimePoint next_warning_;
};

}  // namespace tickwire
