#pragma once

#include "services/gateway/gateway.hpp"
#include "services/gateway/net/connection_context.hpp"
#include "services/gateway/net/listener.hpp"
#include "services/runtime/reporter.hpp"

namespace tickwire {

/// A gateway on a real port and the real clock. The event loop must not run after it is destroyed.
class GatewayServer final : public Monitored {
public:
    struct Options {
        std::string host = "127.0.0.1";
        /// 0 picks a free one.
        std::uint16_t port = 0;
        std::filesystem::path web_folder;
        bool has_metrics = true;
        ConnectionLimits limits;
        Gateway::Options gateway;
    };

    /// The reporter is that of the same loop. Throws std::runtime_error if it cannot listen.
    GatewayServer(const Executor& executor, Bus& bus, Reporter& reporter, const Options& options);

    [[nodiscard]] Endpoint endpoint() const { return listener_.endpoint(); }

    /// Closes present and future WebSockets with the code. HTTP is still answered.
    void drain(CloseCode code);
    /// Includes those that are still closing.
    [[nodiscard]] std::size_t websocket_count() const { return context_.websockets.count(); }

    [[nodiscard]] std::optional<std::string> why_unready() const override;
    void report(MetricsPage& page) const override;

private:
    void advance();

    Gateway gateway_;
    Routes routes_;
    ConnectionContext context_;
    Listener listener_;
    Timer timer_;
};

}  // namespace tickwire
