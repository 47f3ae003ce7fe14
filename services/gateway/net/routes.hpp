#pragma once

#include "services/gateway/net/static_files.hpp"
#include "services/runtime/monitor.hpp"

namespace tickwire {

/// Answers every HTTP request but a WebSocket handshake: /healthz, /readyz, /metrics and the web files.
class Routes {
public:
    Routes(const Monitor& monitor, StaticFiles files) : monitor_(monitor), files_(std::move(files)) {}

    /// Whether this is where WebSockets connect.
    [[nodiscard]] static bool is_websocket_target(std::string_view target);

    [[nodiscard]] HttpResponse respond(const HttpRequest& request) const;

private:
    const Monitor& monitor_;
    StaticFiles files_;
};

}  // namespace tickwire
