#pragma once

#include <cstdint>
#include <string>

namespace tickwire {

/// WebSocket close codes.
enum class CloseCode : std::uint16_t {
    normal = 1000,
    going_away = 1001,
    /// The connection failed or broke without a close frame. Never sent.
    lost = 1006,
    message_too_large = 1009,
    /// The gateway is stopping. The seat is held, and another gateway can resume it.
    restarting = 1012,

    malformed_message = 4000,
    out_of_turn = 4001,
    unsupported_version = 4002,
    invalid_name = 4003,
    unknown_game = 4004,
    room_full = 4005,
    room_closed = 4006,
    room_locked = 4007,
    /// The game refused the join, and gives the reason.
    refused = 4008,
    kicked = 4009,
    /// The seat to be resumed is no longer held.
    seat_expired = 4010,
    /// Another connection has resumed this seat.
    replaced = 4011,
    /// The token is missing, not valid, or not for this game, room or role.
    unauthorized = 4012,
    /// The client sent far more than a game needs, and exceeded a rate limit.
    flooding = 4013,
    /// The room does not exist, and the client may not create it, or has asked not to.
    room_not_found = 4014,
    /// A room that was to be created exists already. Clients are never sent this.
    room_exists = 4015,

    timed_out = 4100,
    too_slow = 4101,
    unavailable = 4102,
    /// The client's address has too many connections, or has recently named too many rooms that did not
    /// exist.
    address_limit = 4103,
};

/// Whether reconnecting may help. Codes 1011 to 1014 come from a server or proxy that is in trouble.
[[nodiscard]] constexpr bool is_temporary(CloseCode code) {
    const auto number = static_cast<int>(code);
    return code == CloseCode::going_away || code == CloseCode::lost || (number >= 1011 && number <= 1014) ||
           (number >= 4100 && number < 4200);
}

/// Why a connection ended.
struct Closure {
    CloseCode code = CloseCode::normal;
    /// For people to read. A close frame carries only the first 123 bytes.
    std::string reason;

    friend bool operator==(const Closure&, const Closure&) = default;
};

}  // namespace tickwire
