#include "services/bus/room_command.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/schema.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace tickwire {
namespace {

constexpr std::size_t max_sub_bytes = 256;
constexpr std::size_t min_key_length = 16;
/// A close frame holds no more.
constexpr std::size_t max_reason_bytes = 123;
constexpr std::size_t max_command_bytes = std::size_t{256} * 1024;

Closure malformed(std::string reason) {
    return {CloseCode::malformed_message, std::move(reason)};
}

}  // namespace

std::optional<Closure> check_reservation(const v1::Reservation& reservation) {
    const std::string& key = reservation.key();
    if (key.empty() && reservation.sub().empty()) return malformed("a reservation needs a sub or a key");
    if (reservation.sub().size() > max_sub_bytes) return malformed("a sub has at most 256 bytes");
    if (!key.empty() && (key.size() < min_key_length || !is_valid_name(key)))
        return malformed("a reservation's key is 16 to 64 of A-Z, a-z, 0-9, _ and -");
    if (std::cmp_greater(reservation.groups_size(), limits::groups))
        return malformed("a player is in at most " + std::to_string(limits::groups) + " groups");
    if (!std::ranges::all_of(reservation.groups(), is_valid_name))
        return malformed(std::string{"bad group name: "} + name_rule);
    if (seat_wait(reservation.lifetime_ms()) > max_seat_wait)
        return malformed("a reservation lasts at most an hour");
    return std::nullopt;
}

std::optional<Closure> check_command(const v1::RoomCommand& command) {
    if (std::cmp_greater(command.reserve_size(), max_reservations))
        return malformed("a room has at most " + std::to_string(max_reservations) + " reservations");
    if (command.ByteSizeLong() > max_command_bytes) return malformed("a command has at most 256 KiB");
    if (const auto error = check_room_options(to_text_map(command.create().settings().options())))
        return malformed(error->message);
    if (seat_wait(command.create().wait_ms()) > max_seat_wait)
        return malformed("a room waits at most an hour for its first player");
    if (std::max(command.kick().reason().size(), command.close().reason().size()) > max_reason_bytes)
        return malformed("a reason has at most 123 bytes");
    std::set<std::pair<std::string_view, std::string_view>> holders;
    for (const v1::Reservation& reservation : command.reserve()) {
        if (auto flaw = check_reservation(reservation)) return flaw;
        if (!holders.emplace(reservation.key(), reservation.sub()).second)
            return malformed("two reservations are for the same player");
    }
    return std::nullopt;
}

}  // namespace tickwire
