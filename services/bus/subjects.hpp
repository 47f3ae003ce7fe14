#pragma once

#include <compare>
#include <string>

namespace tickwire {

/// Both names must pass `is_valid_name`, which keeps each to one token of a subject.
struct RoomAddress {
    std::string game;
    std::string room;

    friend auto operator<=>(const RoomAddress&, const RoomAddress&) = default;
};

/// Where each message of bus.proto is published.
namespace subjects {

/// Catalog.
inline constexpr const char* catalog = "tickwire.catalog";

/// An empty message, which makes every simulation publish its Catalog.
inline constexpr const char* catalog_request = "tickwire.catalog-request";

/// DoorMessage.
[[nodiscard]] inline std::string door(const std::string& game) {
    return "tickwire.door." + game;
}

/// MemberMessage.
[[nodiscard]] inline std::string to_room(const RoomAddress& address) {
    return "tickwire.to." + address.game + "." + address.room;
}

/// RoomMessage.
[[nodiscard]] inline std::string from_room(const RoomAddress& address) {
    return "tickwire.from." + address.game + "." + address.room;
}

}  // namespace subjects
}  // namespace tickwire
