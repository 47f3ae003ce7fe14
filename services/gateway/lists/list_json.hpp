#pragma once

#include "services/bus/subjects.hpp"

#include <tickwire/room_info.hpp>

#include <string>
#include <vector>

namespace boost::json {
class object;
}

namespace tickwire {

/// A list of rooms, or how one has changed.
struct ListUpdate {
    std::vector<const RoomListing*> rooms;
    std::vector<RoomAddress> gone;
    /// `rooms` has only those that are new or have changed.
    bool is_change = false;
};

[[nodiscard]] boost::json::object to_object(const RoomListing& room);

/// `{"rooms":[...]}`, and for a change `"gone":["GAME/ROOM"]` too.
[[nodiscard]] std::string to_json(const ListUpdate& update);

}  // namespace tickwire
