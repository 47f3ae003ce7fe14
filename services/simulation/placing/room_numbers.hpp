#pragma once

#include <tickwire/limits.hpp>

#include <charconv>
#include <cstdint>
#include <string>

// Quick join calls the rooms that it opens `game`, `game-2`, `game-3`...

namespace tickwire {

[[nodiscard]] inline std::string numbered_room(const std::string& game, std::uint32_t number) {
    const std::string suffix = number == 1 ? "" : "-" + std::to_string(number);
    return game.substr(0, limits::name_length - suffix.size()) + suffix;
}

/// 0 for any other name.
[[nodiscard]] inline std::uint32_t number_of_room(const std::string& game, const std::string& room) {
    if (room == game) return 1;
    if (game.empty() || !room.starts_with(game.front())) return 0;
    std::uint32_t number = 0;
    std::from_chars(room.data() + (room.rfind('-') + 1), room.data() + room.size(), number);
    return number > 1 && room == numbered_room(game, number) ? number : 0;
}

}  // namespace tickwire
