#pragma once

#include "services/gateway/limits/connection_limiter.hpp"
#include "services/gateway/limits/flood_guard.hpp"
#include "services/gateway/limits/usage_counter.hpp"
#include "services/gateway/stats.hpp"
#include "services/runtime/event_loop.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/limits.hpp>
#include <tickwire/time.hpp>

#include <functional>
#include <optional>

namespace tickwire {

class BackEnd;
class Gateway;
class GzipCache;
class Routes;
class Service;
struct WebSocketIo;

struct ConnectionLimits {
    /// For a whole request to arrive: the first from when the socket opens, and others from their first byte.
    Duration request_timeout = std::chrono::seconds{10};
    /// For the next request to begin. A load balancer, which commonly waits 60 s, must be the one to close,
    /// or it may send a request on a connection that we are closing.
    Duration keep_alive_timeout = std::chrono::seconds{75};
    /// For a response to be ready, and then for the client to take any more of it.
    Duration response_timeout = std::chrono::seconds{60};
    /// Pings keep proxies from closing a quiet connection, and make a quiet client send a pong.
    Duration ping_interval = std::chrono::seconds{15};
    /// A WebSocket that has sent neither a message nor a pong for this long is closed as `timed_out`.
    Duration idle_timeout = std::chrono::seconds{45};
    /// For the other end to finish closing, after which the socket is simply closed.
    Duration close_timeout = std::chrono::seconds{5};
    std::size_t message_bytes = limits::client_message_bytes;
    FloodGuard::Options flood;
};

struct ConnectionContext;

/// A gateway's thread, on which a console's WebSocket can be served.
struct ConsoleHome {
    Executor executor;
    ConnectionContext& context;
};

/// What the connections of one server share. They use it only while the event loop runs.
struct ConnectionContext {
    /// The pointers are null on a port that takes no WebSockets.
    Gateway* gateway = nullptr;
    Service* hosting = nullptr;
    Service* list_watchers = nullptr;
    Service* queue_clients = nullptr;
    ConnectionLimiter* limiter = nullptr;
    WebSocketIo* io = nullptr;
    BackEnd* back_end = nullptr;
    Service* console = nullptr;
    /// With none, files are sent as they are.
    GzipCache* gzip = nullptr;
    /// Set if the routes have a console.
    std::function<ConsoleHome()> find_console;
    const Routes& routes;
    ConnectionLimits limits;
    UsageCounter websockets;
    /// Set when the server stops. New WebSockets are then closed with this code and reason.
    std::optional<Closure> shutdown_closure;
    /// WebSockets that were closed before reaching the gateway.
    ClosureCounts rejections;
    // Sockets that were closed without a response.
    std::uint64_t dropped_over_limit = 0;
    std::uint64_t dropped_timed_out = 0;
    bool is_flush_posted = false;
};

}  // namespace tickwire
