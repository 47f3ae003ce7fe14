#pragma once

#include "services/bus/subjects.hpp"

#include <algorithm>
#include <optional>

namespace tickwire {

/// What a page of the console wants to be shown. The server searches, sorts and pages, so what it sends does
/// not grow with the deployment.
struct Selection {
    enum class Column { name, players, round_trip, sent, received, tick };

    /// A part of "game/room", in any case.
    std::string search;
    Column sort = Column::name;
    bool is_descending = false;
    std::size_t room_page = 0;

    /// The room that is open in the page. The rest applies to that room.
    std::optional<RoomAddress> room;
    /// The kind in the table. If the game has none of this name, the first that has entities.
    std::string kind;
    std::size_t entity_page = 0;
    std::size_t player_page = 0;
};

/// The rows on one page of a table. A page past the end stands for the last.
struct RowRange {
    static constexpr std::size_t page_size = 50;

    RowRange(std::size_t page, std::size_t total)
        : first(std::min(page, total == 0 ? 0 : (total - 1) / page_size) * page_size),
          end(std::min(first + page_size, total)) {}

    std::size_t first;
    std::size_t end;
};

}  // namespace tickwire
