#pragma once

#include "services/console/selection.hpp"

#include <tickwire/error.hpp>
#include <tickwire/state.hpp>

#include <variant>

namespace tickwire {

struct SignIn {
    std::string credential;
};

/// What an operator does to a room.
struct Order {
    enum class Action { kick, lock, unlock, close };

    Action action = Action::kick;
    RoomAddress room;
    /// For a kick.
    PlayerId player = 0;
};

/// A token fits, with room to spare.
inline constexpr std::size_t max_page_message_bytes = std::size_t{32} * 1024;
inline constexpr std::size_t max_search_bytes = 1024;

using PageMessage = std::variant<Error, SignIn, Selection, Order>;

/// Reads the JSON of a `Request` in page/protocol.ts. Safe on any bytes.
[[nodiscard]] PageMessage read_page_message(std::string_view json);

}  // namespace tickwire
