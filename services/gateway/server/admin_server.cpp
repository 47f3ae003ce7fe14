#include "services/gateway/server/admin_server.hpp"

#include "services/gateway/http/http_connection.hpp"
#include "services/runtime/blocked_signals.hpp"

namespace tickwire {
namespace {

constexpr std::size_t max_sockets = 256;

}  // namespace

AdminServer::AdminServer(const Monitor& monitor, const Options& options)
    : routes_({.monitor = monitor, .has_metrics = options.has_metrics}),
      context_{.find_console = options.find_console, .routes = routes_},
      listener_(loop_.executor(), {options.host, options.port, max_sockets},
                [this](Socket socket, UsageCounter::Handle usage) {
                    serve_http(std::move(socket), {.socket = std::move(usage)}, context_);
                }),
      endpoint_(listener_.endpoint()) {
    routes_.set_console(options.console);
    const BlockedSignals blocked;
    thread_ = std::jthread{[this] { loop_.run(); }};
}

AdminServer::~AdminServer() {
    loop_.stop();
}

}  // namespace tickwire
