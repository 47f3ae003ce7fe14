#include "services/gateway/lists/list_json.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace tickwire {

boost::json::object to_object(const RoomListing& room) {
    boost::json::object object{{"game", room.game},
                               {"name", room.name},
                               {"players", room.players},
                               {"capacity", room.capacity},
                               {"locked", room.locked}};
    // A room without metadata is listed exactly as the first release listed it.
    if (room.metadata.empty()) return object;
    boost::json::object& metadata = object["metadata"].emplace_object();
    for (const auto& [name, value] : room.metadata) metadata[name] = value;
    return object;
}

std::string to_json(const ListUpdate& update) {
    boost::json::object answer;
    boost::json::array& rooms = answer["rooms"].emplace_array();
    for (const RoomListing* room : update.rooms) rooms.emplace_back(to_object(*room));
    if (update.is_change) {
        boost::json::array& gone = answer["gone"].emplace_array();
        for (const RoomAddress& address : update.gone) gone.emplace_back(address.game + "/" + address.room);
    }
    return boost::json::serialize(answer);
}

}  // namespace tickwire
