#include "services/gateway/server/gateway_server.hpp"

#include "services/gateway/http/http_connection.hpp"
#include "services/gateway/server/closure_counts.hpp"
#include "services/runtime/beat.hpp"
#include "services/runtime/metrics.hpp"

#include <boost/asio/post.hpp>

namespace tickwire {
namespace {

constexpr Duration stalled_after = 5 * Gateway::advance_interval;

}  // namespace

GatewayServer::GatewayServer(const Executor& executor, Bus& bus, Reporter& reporter,
                             ConnectionLimiter& limiter, const Options& options)
    : gateway_(bus, options.gateway),
      list_watchers_(gateway_.directory().catalog(), options.gateway.verify_token, options.gateway.find_key),
      queue_clients_(bus, gateway_, options.gateway),
      back_end_(gateway_.commands(), gateway_.directory().catalog(), options.gateway.verify_token),
      routes_({reporter.monitor(), options.has_metrics, [&reporter] { reporter.report(); }},
              gateway_.directory().catalog(), StaticFiles{options.web},
              {options.origins, options.gateway.verify_token, options.gateway.find_key}),
      context_{.gateway = &gateway_,
               .hosting = options.hosting,
               .list_watchers = &list_watchers_,
               .queue_clients = &queue_clients_,
               .limiter = &limiter,
               .io = &io_,
               .back_end = &back_end_,
               .gzip = options.gzip,
               .routes = routes_,
               .limits = options.limits},
      io_(executor, options.may_use_io_uring),
      shares_clock_with_rooms_(options.shares_clock_with_rooms),
      required_games_(options.required_games),
      executor_(executor),
      timer_(executor) {
    advance();
}

void GatewayServer::adopt(Socket socket, UsageCounter::Handle usage) {
    if (move_to(executor_, socket)) return;
    boost::asio::post(executor_, [this, own = std::move(socket), held = std::move(usage)]() mutable {
        serve(std::move(own), std::move(held));
    });
}

bool GatewayServer::is_stalled(TimePoint now) const {
    return now - last_advance_.load() >= stalled_after;
}

void GatewayServer::set_console(Service& console, ConsoleRoute route) {
    context_.console = &console;
    context_.find_console = [this] { return console_home(); };
    routes_.set_console(std::move(route));
}

void GatewayServer::drain(CloseCode code) {
    context_.shutdown_closure = {code, "the server is stopping"};
    gateway_.close_all(*context_.shutdown_closure, monotonic_now());
    list_watchers_.close_all(*context_.shutdown_closure, monotonic_now());
    for (Service* service : {context_.queue_clients, context_.hosting, context_.console}) {
        if (service != nullptr) service->close_all(*context_.shutdown_closure, monotonic_now());
    }
}

std::optional<std::string> GatewayServer::why_unready() const {
    if (!gateway_.is_ready()) return "no simulation has been heard from";
    for (const std::string& game : required_games_) {
        if (!gateway_.directory().serves(game)) return "no simulation or host runs the game '" + game + "'";
    }
    return std::nullopt;
}

void GatewayServer::report(MetricsPage& page) const {
    const GatewayStats stats = gateway_.stats();
    page.gauge("gateway_connections", "Open WebSocket connections.", stats.connections);
    page.gauge("gateway_queued_players", "Players who are waiting for a match.", queue_clients_.size());
    page.gauge("gateway_rooms", "Rooms with members here, counted once for each thread that has some.",
               stats.rooms);
    page.gauge("gateway_io_uring_threads", "Threads that read and write sockets through io_uring.",
               io_.sockets.uses_io_uring() ? 1U : 0U);
    page.counter("gateway_snapshots_sent_total", "Snapshots sent to clients.", stats.snapshots_sent);
    page.counter("gateway_snapshots_skipped_total", "Snapshots left out for clients that had fallen behind.",
                 stats.snapshots_skipped);
    page.counter("gateway_snapshots_coded_total", "Deltas, keyframes and plain states built.",
                 stats.snapshots_coded);
    page.counter("gateway_sent_bytes_total", "Bytes of messages sent to clients.", stats.bytes_sent);
    page.counter("gateway_received_bytes_total", "Bytes of messages from clients.", stats.bytes_received);
    page.counter("gateway_keyframe_requests_ignored_total", "Requests for keyframes past a client's limit.",
                 stats.keyframe_requests_ignored);
    page.counters(
        "gateway_sockets_dropped_total", "Sockets that were closed without an answer.", "reason",
        {{"address_limit", context_.dropped_over_limit}, {"timed_out", context_.dropped_timed_out}});

    ClosureCounts closures = stats.closures;
    for (const auto& [code, count] : context_.rejections) closures[code] += count;
    page.counters("gateway_closures_total", "Connections that the gateway refused or ended.",
                  by_reason(closures));
}

void GatewayServer::serve(Socket socket, UsageCounter::Handle usage) {
    ErrorCode lost;
    const Endpoint peer = socket.remote_endpoint(lost);
    if (lost) return;
    if (auto permit = context_.limiter->admit_socket(peer.address(), monotonic_now())) {
        permit->socket = std::move(usage);
        serve_http(std::move(socket), *std::move(permit), context_);
    } else {
        ++context_.dropped_over_limit;
    }
}

void GatewayServer::advance() {
    last_advance_ = monotonic_now();
    gateway_.advance(monotonic_now());
    if (shares_clock_with_rooms_) io_.client_poller.set_tick_rate(gateway_.common_tick_rate());
    list_watchers_.advance(monotonic_now());
    queue_clients_.advance(monotonic_now());
    timer_.expires_at(next_beat(monotonic_now(), Gateway::advance_interval));
    timer_.async_wait([this](ErrorCode error) {
        if (!error) advance();
    });
}

}  // namespace tickwire
