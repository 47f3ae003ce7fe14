#include "services/simulation/players/farewells.hpp"

#include "services/simulation/publishing/seat_writer.hpp"

#include <algorithm>

namespace tickwire {

void to_proto(const Closure& closure, v1::Dismissal& message) {
    // Cutting here loses nothing, since a WebSocket close frame holds even less.
    constexpr std::size_t max_reason_bytes = 256;
    message.set_code(static_cast<std::uint32_t>(closure.code));
    message.set_reason(closure.reason.substr(0, max_reason_bytes));
}

void Farewells::remove_gateway(std::uint64_t gateway) {
    std::erase_if(farewells_, [gateway](const auto& entry) { return entry.first.gateway == gateway; });
}

void Farewells::write(const World& world, v1::Publication& publication, TimePoint now) {
    if (is_empty()) return;
    for (auto& [key, farewell] : farewells_) {
        farewell.expires = std::min(farewell.expires, now + patience);
        v1::Publication::Seat& seat = *publication.add_seats();
        seat.set_gateway(key.gateway);
        seat.set_connection(key.connection);
        seat.mutable_personal()->set_avatar(world.entities().contains(farewell.avatar) ? farewell.avatar : 0);
        add_groups(farewell.groups, seat);
        // `can_see` cannot be asked about a player who has left, so it grants nothing.
        seat.set_replaces_sight(true);
        to_proto(farewell.closure, *seat.mutable_dismissal());
    }
    auto& seats = *publication.mutable_seats();
    std::sort(seats.pointer_begin(), seats.pointer_end(), [](const auto* a, const auto* b) {
        return MemberKey{a->gateway(), a->connection()} < MemberKey{b->gateway(), b->connection()};
    });
}

std::vector<std::pair<MemberKey, Closure>> Farewells::take_expired(TimePoint now) {
    std::vector<std::pair<MemberKey, Closure>> expired;
    for (const auto& [key, farewell] : farewells_) {
        if (farewell.expires <= now) expired.emplace_back(key, farewell.closure);
    }
    for (const auto& [key, closure] : expired) remove(key);
    return expired;
}

}  // namespace tickwire
