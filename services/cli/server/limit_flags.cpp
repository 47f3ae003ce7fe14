#include "services/cli/server/limit_flags.hpp"

namespace tickwire {
namespace {

constexpr std::size_t million = 1'000'000;
constexpr std::size_t most_hosts = 1000;
constexpr std::size_t longest_seconds = 3600;
/// A Join with a token has to fit.
constexpr std::size_t least_message_bytes = 1024;
/// So that an idle time-out takes more than one lost or late pong.
constexpr int pings_per_idle_timeout = 3;

template <class Number>
LimitFlag number(const char* name, const char* description, Number& limit, std::size_t least,
                 std::size_t max) {
    const auto set = [&limit](std::size_t value) { limit = static_cast<Number>(value); };
    return {name, description, least, max, static_cast<std::size_t>(limit), set};
}

LimitFlag seconds(const char* name, const char* description, Duration& limit) {
    const auto set = [&limit](std::size_t value) { limit = std::chrono::seconds{value}; };
    return {name, description, 1, longest_seconds, static_cast<std::size_t>(to_seconds(limit)), set};
}

LimitFlag per_address(const char* name, const char* description, ConnectionLimiter::PerAddress& limit) {
    const auto set = [&limit](std::size_t value) { limit = {.max = value, .exempts_loopback = false}; };
    return {name, description, 1, million, limit.max, set};
}

LimitFlag idle_timeout(ConnectionLimits& connection) {
    LimitFlag flag =
        seconds("--idle-timeout", "Seconds without a message or a pong", connection.idle_timeout);
    flag.set = [&connection, set_timeout = flag.set](std::size_t value) {
        set_timeout(value);
        connection.ping_interval =
            std::min(connection.ping_interval, connection.idle_timeout / pings_per_idle_timeout);
    };
    return flag;
}

std::vector<LimitFlag> gateway_flags(ServerOptions& options) {
    ConnectionLimiter::Options& limiter = options.limiter;
    ConnectionLimits& connection = options.connection;
    ClientLimits& client = options.gateway.limits;
    return {
        number("--max-connections", "WebSockets in all", limiter.max_websockets, 1, 10 * million),
        per_address("--max-connections-per-address",
                    "Sockets from one address; loopback is exempt unless given", limiter.connections),
        per_address("--max-new-rooms-per-address",
                    "Rooms that one address opens in a minute; loopback is exempt unless given",
                    limiter.new_rooms),
        number("--max-hosts", "Programs that host games", options.max_hosts, 0, most_hosts),
        number("--max-message-bytes", "The size of a client's message", connection.message_bytes,
               least_message_bytes, limits::client_message_bytes),
        number("--max-string-bytes", "The size of a string in join options, inputs and events",
               client.string_bytes, 1, limits::string_bytes),
        number("--max-message-rate", "Messages a second from one client", connection.flood.messages, 1,
               million),
        number("--max-byte-rate", "Bytes a second from one client", connection.flood.bytes,
               least_message_bytes, 1000 * million),
        seconds("--max-burst", "Seconds' worth of those two rates that may come at once",
                connection.flood.burst),
        number("--max-keyframe-rate", "Keyframes a second that one client may ask for",
               client.keyframes.per_second, 1, Rates::max_tick_rate),
        number("--max-event-backlog", "Events that wait for a slow client", client.event_backlog, 1,
               limits::event_backlog),
        seconds("--handshake-timeout", "Seconds for a request or a handshake to arrive",
                connection.request_timeout),
        seconds("--join-timeout", "Seconds for the Join to arrive, and again for the room to answer",
                options.gateway.join_timeout),
        idle_timeout(connection),
        seconds("--stall-timeout", "Seconds in which a client could be sent no snapshot",
                options.gateway.stall_timeout),
    };
}

/// A gateway has rooms too: those of its hosts.
std::vector<LimitFlag> room_flags(ServerOptions& options) {
    return {
        number("--max-rooms", "Rooms in all", options.max_rooms, 1, million),
        number("--max-spectators", "Spectators in a room", options.room_limits.spectators, 0, million),
        number("--max-entities", "Entities in a room", options.room_limits.entities, 1, limits::entities),
    };
}

}  // namespace

std::vector<LimitFlag> limit_flags(ServerOptions& options) {
    std::vector<LimitFlag> flags;
    if (options.role != ServerRole::simulation) flags = gateway_flags(options);
    std::ranges::move(room_flags(options), std::back_inserter(flags));
    return flags;
}

}  // namespace tickwire
