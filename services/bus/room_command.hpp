#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/time.hpp>

#include <tickwire/v1/placing.pb.h>

#include <optional>

namespace tickwire {

/// Reservations in one room.
inline constexpr std::size_t max_reservations = 1024;
/// For a reservation, and for a created room's first player.
inline constexpr Duration default_seat_wait = std::chrono::seconds{30};
inline constexpr Duration max_seat_wait = std::chrono::hours{1};

/// The meaning of `lifetime_ms` and `wait_ms`.
[[nodiscard]] inline Duration seat_wait(std::uint32_t milliseconds) {
    return milliseconds == 0 ? default_seat_wait : Duration{std::chrono::milliseconds{milliseconds}};
}

/// Each returns what is wrong, if anything is.
[[nodiscard]] std::optional<Closure> check_reservation(const v1::Reservation& reservation);
[[nodiscard]] std::optional<Closure> check_command(const v1::RoomCommand& command);

}  // namespace tickwire
