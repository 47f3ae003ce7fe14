#pragma once

#include "services/gateway/backend/back_end.hpp"
#include "services/gateway/gateway.hpp"
#include "services/gateway/http/routes.hpp"
#include "services/gateway/lists/list_watchers.hpp"
#include "services/gateway/matchmaking/queue_clients.hpp"
#include "services/gateway/tcp/connection_context.hpp"
#include "services/gateway/tcp/socket.hpp"
#include "services/gateway/websocket/websocket_io.hpp"
#include "services/runtime/reporter.hpp"

#include <atomic>

namespace tickwire {

/// A gateway on real sockets and the real clock. The event loop must not run after it is destroyed.
class GatewayServer final : public Monitored {
public:
    struct Options {
        StaticFiles::Folders web;
        bool has_metrics = true;
        ConnectionLimits limits;
        Gateway::Options gateway;
        AllowedOrigins origins;
        /// Serves /host. It must outlive the server.
        Service* hosting = nullptr;
        /// Shared by the whole process. It must outlive the server.
        GzipCache* gzip = nullptr;
        /// The server is unready while no simulation or host takes new rooms of one of these.
        std::vector<std::string> required_games;
        bool may_use_io_uring = true;
        /// The rooms run in this process, so the gateway knows when their frames are due.
        bool shares_clock_with_rooms = false;
    };

    /// The reporter belongs to the same event loop. The limiter is shared by the whole process.
    GatewayServer(const Executor& executor, Bus& bus, Reporter& reporter, ConnectionLimiter& limiter,
                  const Options& options);

    /// Serves a new socket, and holds `usage` until it closes. Any thread may call this, with a socket of the
    /// caller's own event loop.
    void adopt(Socket socket, UsageCounter::Handle usage);
    /// Whether the event loop is too far behind to be given new sockets. Thread-safe.
    [[nodiscard]] bool is_stalled(TimePoint now) const;

    [[nodiscard]] Gateway& gateway() { return gateway_; }
    /// The console must live for as long as the event loop runs. The route is that of the main port.
    void set_console(Service& console, ConsoleRoute route);
    /// Thread-safe.
    [[nodiscard]] ConsoleHome console_home() { return {executor_, context_}; }

    /// Closes present and future WebSockets with the code. HTTP is still answered.
    void drain(CloseCode code);
    /// Includes WebSockets that are still closing.
    [[nodiscard]] std::size_t websocket_count() const { return context_.websockets.count(); }

    [[nodiscard]] std::optional<std::string> why_unready() const override;
    void report(MetricsPage& page) const override;

private:
    void serve(Socket socket, UsageCounter::Handle usage);
    void advance();

    Gateway gateway_;
    ListWatchers list_watchers_;
    QueueClients queue_clients_;
    BackEnd back_end_;
    Routes routes_;
    ConnectionContext context_;
    WebSocketIo io_;
    bool shares_clock_with_rooms_;
    std::vector<std::string> required_games_;
    Executor executor_;
    Timer timer_;
    std::atomic<TimePoint> last_advance_;
};

}  // namespace tickwire
