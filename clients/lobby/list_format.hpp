#pragma once

#include <tickwire/lobby_options.hpp>

#include <string_view>
#include <vector>

namespace tickwire {

/// The options as a URL's query. Throws std::invalid_argument for one that the server would refuse.
[[nodiscard]] std::string list_query(const ListRoomsOptions& options, bool includes_token);

/// A list of rooms, or how one has changed.
struct ListAnswer {
    std::vector<RoomListing> rooms;
    /// Only in a change: each as GAME/ROOM.
    std::optional<std::vector<std::string>> gone;
};

/// Throws std::runtime_error for any other text.
[[nodiscard]] ListAnswer parse_list(std::string_view text);

}  // namespace tickwire
