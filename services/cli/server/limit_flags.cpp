#include "services/cli/server/limit_flags.hpp"

namespace tickwire::cli {
namespace {

constexpr std::size_t million = 1'000'000;
constexpr std::size_t max_hosts = 1000;
constexpr std::size_t max_timeout_seconds = 3600;
/// A Join with a token has to fit.
constexpr std::size_t min_message_bytes = 1024;
/// Several, so that one lost or late pong does not cause an idle time-out.
constexpr int pings_per_idle_timeout = 3;

Flag limit_flag(const char* name, const char* help, Range<std::size_t> range, std::size_t by_default,
                Setter<std::size_t> set) {
    return {.name = name,
            .help = help,
            .target = std::move(set),
            .check = range,
            .default_text = std::to_string(by_default),
            .group = "Limits"};
}

template <class Number>
Flag number(const char* name, const char* help, Number& limit, std::size_t min, std::size_t max) {
    const auto set = [&limit](std::size_t value) { limit = static_cast<Number>(value); };
    return limit_flag(name, help, {min, max}, static_cast<std::size_t>(limit), set);
}

Flag seconds(const char* name, const char* help, Duration& limit) {
    const auto set = [&limit](std::size_t value) { limit = std::chrono::seconds{value}; };
    return limit_flag(name, help, {1, max_timeout_seconds}, static_cast<std::size_t>(to_seconds(limit)), set);
}

Flag per_address(const char* name, const char* help, ConnectionLimiter::PerAddress& limit) {
    const auto set = [&limit](std::size_t value) { limit = {.max = value, .exempts_loopback = false}; };
    return limit_flag(name, help, {1, million}, limit.max, set);
}

Flag idle_timeout(ConnectionLimits& connection) {
    Flag flag = seconds("--idle-timeout", "Seconds without a message or a pong", connection.idle_timeout);
    auto& set = std::get<Setter<std::size_t>>(flag.target);
    set = [&connection, set_timeout = set](std::size_t value) {
        set_timeout(value);
        connection.ping_interval =
            std::min(connection.ping_interval, connection.idle_timeout / pings_per_idle_timeout);
    };
    return flag;
}

Flags gateway_flags(ServerOptions& options) {
    ConnectionLimiter::Options& limiter = options.limiter;
    ConnectionLimits& connection = options.connection;
    ClientLimits& client = options.gateway.limits;
    return {
        number("--max-connections", "WebSockets in all", limiter.max_websockets, 1, 10 * million),
        per_address("--max-connections-per-address",
                    "Sockets from one address; loopback is exempt unless given", limiter.connections),
        per_address(
            "--max-new-rooms-per-address",
            "Rooms that one address opens, or guesses at, in a minute; loopback is exempt unless given",
            limiter.new_rooms),
        number("--max-hosts", "Programs that host games", options.max_hosts, 0, max_hosts),
        number("--max-message-bytes", "The size of a client's message", connection.message_bytes,
               min_message_bytes, limits::client_message_bytes),
        number("--max-string-bytes", "The size of a string in join options, inputs and events",
               client.string_bytes, 1, limits::string_bytes),
        number("--max-message-rate", "Messages a second from one client", connection.flood.messages, 1,
               million),
        number("--max-byte-rate", "Bytes a second from one client", connection.flood.bytes, min_message_bytes,
               1000 * million),
        seconds("--max-burst", "Seconds' worth of those two rates that may come at once",
                connection.flood.burst),
        number("--max-keyframe-rate", "Keyframes a second that one client may ask for",
               client.keyframes.per_second, 1, Rates::max_tick_rate),
        number("--max-event-backlog", "Events that wait for a slow client", client.event_backlog, 1,
               limits::event_backlog),
        seconds("--handshake-timeout", "Seconds for a request or a handshake to arrive",
                connection.request_timeout),
        seconds("--keep-alive-timeout", "Seconds for which an HTTP connection may be idle between requests",
                connection.keep_alive_timeout),
        seconds("--join-timeout", "Seconds for the Join to arrive, and again for the room to answer",
                options.gateway.join_timeout),
        idle_timeout(connection),
        seconds("--stall-timeout", "Seconds in which a client could be sent no snapshot",
                options.gateway.stall_timeout),
    };
}

/// These apply to a gateway too, which runs the rooms of its hosts.
Flags room_flags(ServerOptions& options) {
    return {
        number("--max-rooms", "Rooms in all", options.max_rooms, 1, million),
        number("--max-saves", "Saves in the store, past which no new persistent room opens",
               options.max_saves, 0, 1000 * million),
        number("--max-spectators", "Spectators in a room", options.room_limits.spectators, 0, million),
        number("--max-entities", "Entities in a room", options.room_limits.entities, 1, limits::entities),
    };
}

}  // namespace

void add_limits(Flags& flags, ServerOptions& options) {
    if (options.role != ServerRole::simulation)
        std::ranges::move(gateway_flags(options), std::back_inserter(flags));
    std::ranges::move(room_flags(options), std::back_inserter(flags));
}

}  // namespace tickwire::cli
