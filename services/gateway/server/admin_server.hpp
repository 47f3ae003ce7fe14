#pragma once

#include "services/gateway/http/routes.hpp"
#include "services/gateway/tcp/connection_context.hpp"
#include "services/gateway/tcp/listener.hpp"

#include <thread>

namespace tickwire {

/// Serves only health, metrics and the console. It has its own thread, so that it still answers when an event
/// loop is stuck.
class AdminServer {
public:
    struct Options {
        std::string host;
        /// 0 picks a free port.
        std::uint16_t port = 0;
        bool has_metrics = true;
        ConsoleRoute console;
        /// Called on the admin port's thread, if the port has a console.
        std::function<ConsoleHome()> find_console;
    };

    /// Throws std::runtime_error if it cannot listen.
    AdminServer(const Monitor& monitor, const Options& options);
    ~AdminServer();

    [[nodiscard]] Endpoint endpoint() const { return endpoint_; }

private:
    EventLoop loop_;
    Routes routes_;
    ConnectionContext context_;
    Listener listener_;
    Endpoint endpoint_;
    std::jthread thread_;
};

}  // namespace tickwire
