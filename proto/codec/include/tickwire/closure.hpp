#pragma once

#include <cstdint>
#include <string>

namespace tickwire {

/// WebSocket close codes. Trying again may help after those from 4100 up, and after 1001 and 1006.
enum class CloseCode : std::uint16_t {
    normal = 1000,
    going_away = 1001,
    /// The connection failed or broke without a close frame. Never sent.
    lost = 1006,
    message_too_large = 1009,

    malformed_message = 4000,
    out_of_turn = 4001,
    unsupported_version = 4002,
    invalid_name = 4003,
    unknown_game = 4004,
    room_full = 4005,
    room_closed = 4006,

    timed_out = 4100,
    too_slow = 4101,
    unavailable = 4102,
};

/// Why a connection ended.
struct Closure {
    CloseCode code = CloseCode::normal;
    /// For people to read. A close frame holds its first 123 bytes.
    std::string reason;

    friend bool operator==(const Closure&, const Closure&) = default;
};

}  // namespace tickwire
