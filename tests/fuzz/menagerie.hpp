#pragma once

#include <tickwire/game.hpp>

namespace tickwire::fuzz {

/// A game with a property of every type, in a room with a view or without. Its entities move, cross cells,
/// come and go, and it passes each event on to everyone. It `require`s what a Game is promised.
/// The game with a view also has groups and line of sight.
[[nodiscard]] GameDefinition menagerie(bool has_view);

/// That a record from outside is whole, finite and within its properties' ranges.
void require_sound(const Record& record);

/// A record in which each value is set, and depends on `seed`.
[[nodiscard]] Record filled(Record record, int seed);

}  // namespace tickwire::fuzz
