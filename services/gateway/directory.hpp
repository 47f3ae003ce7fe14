#pragma once

#include "services/bus/subjects.hpp"

#include <tickwire/room_info.hpp>

#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace tickwire {

/// The games and rooms that a gateway has heard of.
class Directory {
public:
    void handle_catalog(std::string_view payload);

    [[nodiscard]] const std::set<std::string>& games() const { return games_; }
    [[nodiscard]] std::vector<RoomListing> rooms() const;

    /// Where a player who named no room should try. Such rooms are called `game`, `game-2`, `game-3`..., so
    /// that gateways which open one at the same moment open the same one. Open rooms are filled first.
    [[nodiscard]] RoomAddress choose(const std::string& game) const;

    /// Keeps `choose` away from a room that has turned a player down, until the next catalog.
    void avoid(const RoomAddress& address) { avoided_.insert(address); }

private:
    [[nodiscard]] bool has_free_seat(const RoomAddress& address) const;

    std::set<std::string> games_;
    std::map<RoomAddress, RoomListing> rooms_;
    std::set<RoomAddress> avoided_;
};

}  // namespace tickwire
