#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace tickwire {

/// Both names must pass `is_valid_name`, which keeps each to one token of a subject.
struct RoomAddress {
    std::string game;
    std::string room;

    friend auto operator<=>(const RoomAddress&, const RoomAddress&) = default;
};

/// Where each message of bus.proto and placing.proto is published.
namespace subjects {

/// See `Heartbeat.bus_version`. It is in the subjects of rooms, so that other versions do not hear them.
inline constexpr std::uint32_t bus_version = 2;

/// Heartbeat.
inline constexpr const char* heartbeat = "tickwire.heartbeat";

/// Catalog. The first release's gateways must not hear it, since they would show the unlisted rooms.
inline constexpr const char* catalog = "tickwire.catalog2";

/// An empty message, which makes a simulation list all its rooms again.
[[nodiscard]] inline std::string catalog_request(std::uint64_t simulation) {
    return "tickwire.catalog-request." + std::to_string(simulation);
}

/// An empty message, which makes every simulation publish its Heartbeat and its Catalog.
inline constexpr const char* roll_call = "tickwire.roll-call";

/// Summons.
[[nodiscard]] inline std::string summons(std::uint64_t simulation) {
    return "tickwire.summons." + std::to_string(simulation);
}

/// SeatRequests.
[[nodiscard]] inline std::string seat_requests(std::uint64_t simulation) {
    return "tickwire.seat-requests." + std::to_string(simulation);
}

/// SeatGrants.
[[nodiscard]] inline std::string seat_grants(std::uint64_t gateway) {
    return "tickwire.seat-grants." + std::to_string(gateway);
}

/// Vacancies.
[[nodiscard]] inline std::string vacancies(const std::string& game) {
    return "tickwire.vacancies." + game;
}

/// An empty message, which makes every simulation of the game publish all its Vacancies.
[[nodiscard]] inline std::string vacancy_survey(const std::string& game) {
    return "tickwire.vacancy-survey." + game;
}

/// A QueuePacket of QueueRequests.
[[nodiscard]] inline std::string to_matcher(std::uint64_t simulation) {
    return "tickwire.to-matcher." + std::to_string(simulation);
}

/// A QueuePacket of QueueReplies.
[[nodiscard]] inline std::string from_matchers(std::uint64_t gateway) {
    return "tickwire.from-matchers." + std::to_string(gateway);
}

/// GatewayMessage.
[[nodiscard]] inline std::string to_room(const RoomAddress& address) {
    return "tickwire.to2." + address.game + "." + address.room;
}

/// RoomMessage.
[[nodiscard]] inline std::string from_room(const RoomAddress& address) {
    return "tickwire.from2." + address.game + "." + address.room;
}

/// A Bundle of RoomMessages.
[[nodiscard]] inline std::string from_resting_rooms(std::uint64_t gateway) {
    return "tickwire.from2-resting." + std::to_string(gateway);
}

/// A Bundle of GatewayMessages.
[[nodiscard]] inline std::string to_resting_rooms(std::uint64_t simulation) {
    return "tickwire.to2-resting." + std::to_string(simulation);
}

}  // namespace subjects
}  // namespace tickwire
