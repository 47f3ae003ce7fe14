#pragma once

#include <tickwire/world.hpp>

#include <functional>
#include <memory>
#include <string>

namespace tickwire {

/// Someone with a seat in a room. The reference that a Game is given is valid from `join` to `leave`.
struct Player {
    PlayerId id = 0;
    /// The entity that the player's inputs steer. The Game sets it, usually in `join`.
    EntityId avatar = 0;
};

/// The rules of one room. All calls come from one thread. An exception closes this room, and no other.
class Game {
public:
    virtual ~Game() = default;

    virtual void join(Player& /*player*/) {}
    virtual void leave(Player& /*player*/) {}

    /// Moves a player by one tick's worth. Called once for each input, in order, and over time never more
    /// often than the tick rate. The values are finite and within their properties' ranges.
    virtual void apply_input(Player& /*player*/, const Record& /*input*/) {}

    /// Moves everything else. Called once for each frame, after the inputs.
    virtual void tick() {}
};

/// A game that a server offers.
struct GameDefinition {
    std::string name;
    Schema schema;
    /// Called when a room opens. The world outlives the Game.
    std::function<std::unique_ptr<Game>(World&)> create;
    /// Players per room. Spectators do not count.
    std::size_t capacity = 64;
};

}  // namespace tickwire
