#pragma once

#include "services/gateway/limits/usage_counter.hpp"
#include "services/gateway/tcp/socket.hpp"

#include <cstdint>
#include <functional>
#include <list>
#include <string>

namespace tickwire {

/// Accepts connections on one port. After a failure, such as running out of descriptors, it waits and
/// retries.
class Listener {
public:
    struct Options {
        /// An address, or a name that resolves to one. "localhost" stands for 127.0.0.1, and both it and
        /// 0.0.0.0 also take in [::1] where the machine has that.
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

    /// The IPv4 one, if there are two.
    [[nodiscard]] Endpoint endpoint() const { return bindings_.front().acceptor.local_endpoint(); }

private:
    /// One of the addresses.
    struct Binding {
        Binding(const Executor& executor, const Endpoint& endpoint);

        boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, Executor> acceptor;
        Timer retry_timer;
    };

    void bind(const Executor& executor, const Options& options);
    [[nodiscard]] ErrorCode bind_ipv6_loopback(const Executor& executor);
    void accept(Binding& binding);
    void accept_waiting(Binding& binding);
    void hand_over(Socket socket);
    void pause(Binding& binding, const std::string& cause);

    std::list<Binding> bindings_;
    std::size_t max_sockets_;
    Handler handler_;
    UsageCounter sockets_;
    TimePoint next_warning_;
};

}  // namespace tickwire
