#include "services/gateway/net/gateway_server.hpp"

#include "services/gateway/net/http_connection.hpp"
#include "services/runtime/metrics.hpp"

namespace tickwire {
namespace {

/// Beyond the limit on WebSockets, so that a full server can still refuse politely and answer its probes.
constexpr std::size_t spare_sockets = 1024;

}  // namespace

GatewayServer::GatewayServer(const Executor& executor, Bus& bus, Reporter& reporter, const Options& options)
    : gateway_(bus, options.gateway),
      routes_(
          {reporter.monitor(), options.has_metrics, [&reporter] { reporter.report(); }},
          [this] { return gateway_.rooms(); }, StaticFiles{options.web_folder}),
      context_{.gateway = &gateway_, .routes = routes_, .limits = options.limits},
      listener_(executor, {options.host, options.port, options.limits.max_websockets + spare_sockets},
                [this](Socket socket, Census::Token token) {
                    serve_http(std::move(socket), std::move(token), context_);
                }),
      timer_(executor) {
    advance();
}

void GatewayServer::drain(CloseCode code) {
    context_.farewell = {code, "the server is stopping"};
    gateway_.close_all(*context_.farewell, monotonic_now());
}

std::optional<std::string> GatewayServer::why_unready() const {
    if (!gateway_.is_ready()) return "no simulation has been heard from";
    return std::nullopt;
}

void GatewayServer::report(MetricsPage& page) const {
    const GatewayStats stats = gateway_.stats();
    page.gauge("gateway_connections", "Open WebSocket connections.", stats.connections);
    page.gauge("gateway_rooms", "Rooms in which this gateway has members.", stats.rooms);
    page.counter("gateway_snapshots_sent_total", "Snapshots sent to clients.", stats.snapshots_sent);
    page.counter("gateway_snapshots_skipped_total", "Snapshots left out for clients that had fallen behind.",
                 stats.snapshots_skipped);
    page.counter("gateway_snapshots_coded_total", "Deltas, keyframes and plain states built.",
                 stats.snapshots_coded);
    page.counter("gateway_sent_bytes_total", "Bytes of messages sent to clients.", stats.bytes_sent);
    page.counter("gateway_received_bytes_total", "Bytes of messages from clients.", stats.bytes_received);

    ClosureCounts closures = stats.closures;
    for (const auto& [code, count] : context_.turned_away) closures[code] += count;
    page.counters("gateway_closures_total", "Connections that the gateway refused or ended.",
                  by_reason(closures));
}

void GatewayServer::advance() {
    gateway_.advance(monotonic_now());
    timer_.expires_after(Gateway::advance_interval);
    timer_.async_wait([this](ErrorCode error) {
        if (!error) advance();
    });
}

}  // namespace tickwire
