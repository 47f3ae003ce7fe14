#pragma once

#include <tickwire/join_request.hpp>
#include <tickwire/world.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace tickwire {

/// Someone with a seat in a room. The reference that a Game is given is valid from `join` to `leave`.
struct Player {
    PlayerId id = 0;
    /// As in `JoinRequest`.
    TextMap options;
    TextMap claims;
    /// The entity that the player's inputs steer, and which the player owns. The Game sets it.
    EntityId avatar = 0;
    /// False while the seat is held for a resume.
    bool is_connected = true;
    /// The moment that the player was looking at when making the latest input. See `World::rewind`.
    FrameTime seen;
};

/// The rules of one room. All calls come from one thread, but other rooms run on other threads at the same
/// time: whatever Games share must be constant, or guarded. An exception closes this room, and no other.
class Game {
public:
    virtual ~Game() = default;

    /// Decides on a player or a spectator, now or later. A player's seat is reserved meanwhile.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): an override may change the request, or keep it.
    virtual void admit(JoinRequest request) { request.accept(); }

    /// Each `join` has its `leave`, unless the Game throws or its server goes. A resume causes neither.
    virtual void join(Player& /*player*/) {}
    virtual void leave(Player& /*player*/) {}

    /// Moves a player by one tick's worth. Called once for each input, in order, and over time never more
    /// often than the tick rate. The values are finite and within their properties' ranges. A player who has
    /// been quiet for half a second gets inputs of zeros.
    virtual void apply_input(Player& /*player*/, const Record& /*input*/) {}

    /// Called once for each event that a player sends, in order, and for at most `events_per_tick` a tick.
    /// It may be of any of the schema's kinds.
    virtual void handle_event(Player& /*player*/, const Record& /*event*/) {}

    /// Moves everything else. Called once for each frame, after the inputs.
    virtual void tick() {}

    /// Lets the room outlive its server. Tickwire saves the entities, the room's properties, the frame and
    /// the players; return whatever else the Game must remember, in a record of any kind, or an empty one.
    /// Called about once a second, between ticks. A Game that returns nothing starts afresh on the next
    /// server.
    [[nodiscard]] virtual std::optional<Record> save() const { return std::nullopt; }

    /// Called on a newly created Game, once the saved entities have replaced those that it spawned, so look
    /// them up again. The players have their seats and avatars, and get no `join`. `saved` has the kind that
    /// it was saved with, perhaps by an older build. If this throws, the room starts afresh.
    virtual void restore(const Record& /*saved*/, std::span<Player* const> /*players*/) {}
};

/// A game that a server offers.
struct GameDefinition {
    std::string name;
    Schema schema;
    /// Called when a room opens, on that room's thread, and so perhaps on several at once. The world outlives
    /// the Game.
    std::function<std::unique_ptr<Game>(World&)> create;
    /// Players per room. Spectators do not count.
    std::size_t capacity = 64;
    /// How long a seat is held after its connection is lost.
    Duration grace = std::chrono::seconds{20};
    /// How long a room goes on with nobody in it.
    Duration linger{};
    /// How far back `World::rewind` reaches, up to 10 s. Zero spares the copy of each snapshot that it needs.
    Duration max_rewind = std::chrono::milliseconds{500};
    /// How many of each player's events are handled in a tick, up to 32. The rest wait. It keeps one client
    /// from flooding a room whose Game passes events on.
    std::size_t events_per_tick = 2;
};

/// A game whose class is made from a `World&`, with the default settings.
template <std::derived_from<Game> Rules>
[[nodiscard]] GameDefinition define_game(std::string name, Schema schema) {
    return {std::move(name), std::move(schema), [](World& world) { return std::make_unique<Rules>(world); }};
}

}  // namespace tickwire
