#pragma once

#include <tickwire/join_request.hpp>
#include <tickwire/queue.hpp>
#include <tickwire/request.hpp>
#include <tickwire/world.hpp>

#include <any>
#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tickwire {

/// A player with a seat in a room. The reference that a Game is given is valid from `join` to `leave`.
struct Player {
    PlayerId id = 0;
    /// The options and claims of the accepted `JoinRequest`.
    TextMap options;
    TextMap claims;
    /// The entity that the player's inputs steer, and which the player owns. The Game sets it.
    EntityId avatar = 0;
    /// False while the seat is held for a resume.
    bool is_connected = true;
    /// The moment that the player was looking at when making the latest input. See `World::rewind`.
    FrameTime seen;
    /// The groups, such as teams, whose entities, properties and events the player gets. The Game sets them:
    /// at most `limits::groups` names.
    std::vector<std::string> groups;
};

/// The rules of one room. All calls come from one thread, but other rooms run on other threads at the same
/// time: whatever Games share must be constant, or guarded. An exception closes this room, and no other.
class Game {
public:
    virtual ~Game() = default;

    /// Accepts or refuses a player or a spectator, now or later. A player's seat is reserved until the
    /// answer.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): an override may change the request, or keep it.
    virtual void admit(JoinRequest request) { request.accept(); }

    /// Each `join` is followed by one `leave`, unless the Game throws or its server stops. A resume calls
    /// neither.
    virtual void join(Player& /*player*/) {}
    virtual void leave(Player& /*player*/) {}

    /// Moves a player by one tick. Called once for each input, in order, and on average no more often than
    /// the tick rate. The values are finite and within their properties' ranges. A player who has sent no
    /// input for half a second gets inputs of zeros.
    virtual void apply_input(Player& player, const Record& input);

    /// Called once for each event that a player sends, in order, and at most `events_per_tick` times a tick
    /// for each player. The event may be of any of the schema's event kinds.
    virtual void handle_event(Player& /*player*/, const Record& /*event*/) {}

    /// Called once for each request that a player makes, in order with the player's events. A request counts
    /// towards `events_per_tick`. Answer it now or later.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): an override may keep the request.
    virtual void handle_request(Player& /*player*/, Request request) {
        request.fail("the game's rules have no handle_request");
    }

    /// Called when a timer of `World::set_timer` is due, before that frame's events and inputs. After a
    /// restore, `data` has the kind that it was saved with, perhaps by an older build.
    virtual void handle_timer(const std::string& /*name*/, const Record& /*data*/) {}

    /// Moves everything else. Called once for each frame, after the inputs.
    /// A Game without it, and without `apply_input`, costs nothing until a player or a timer calls for it.
    virtual void tick();

    /// Override it to decide who is sent what, as by line of sight. It then governs every kind that names no
    /// audience, and whatever names `Audience::can_see`. It is asked for each connected player and each such
    /// entity before a snapshot, and must not change the world. It is asked once more about a despawned
    /// entity, which the world does not have, and an exception then counts as false.
    [[nodiscard]] virtual bool can_see(const Player& player, const Entity& entity);

    /// In a game with predicted entities: their values have been set from outside, so copy them into the
    /// physics engine, and add or drop bodies. The server calls it once the values have been rounded for a
    /// snapshot. A predicting client calls it at the same frames, and before each replay.
    virtual void load_physics() {}
    /// For what an engine remembers beyond the entities, such as contacts. A predicting client saves that at
    /// each snapshot's frame, and restores it before it replays from there. `load_physics` follows either
    /// call.
    [[nodiscard]] virtual std::any save_physics() { return {}; }
    virtual void restore_physics(const std::any& /*saved*/) {}

    /// Lets the room outlive its server. Tickwire saves the entities, the room's properties, the frame,
    /// the timers and the players; return whatever else the Game must remember, in a record of any kind, or
    /// an empty one. Called about once a second, between ticks. A Game that returns nothing starts afresh on
    /// the next server, unless it is persistent.
    [[nodiscard]] virtual std::optional<Record> save() const { return std::nullopt; }

    /// Called on a newly created Game. The saved entities and timers have replaced those that its constructor
    /// made, so look up again any entity that it refers to. The players already have their seats and avatars,
    /// and `join` is not called for them. `saved` has the kind that it was saved with, perhaps by an older
    /// build. If this throws, the room starts afresh, or is refused if it is persistent.
    virtual void restore(const Record& /*saved*/, std::span<Player* const> /*players*/) {}
};

/// A game that a server offers.
struct GameDefinition {
    std::string name;
    Schema schema;
    /// Called when a room opens, on that room's thread, so several calls may run at once. The world outlives
    /// the Game.
    std::function<std::unique_ptr<Game>(World&)> create;
    /// Players per room. Spectators do not count.
    std::size_t capacity = 64;
    /// How long a seat is held after its connection is lost.
    Duration grace = std::chrono::seconds{20};
    /// How long a room stays open with nobody in it.
    Duration linger{};
    /// How far back `World::rewind` reaches, up to 10 s. Rewinding needs a copy of each snapshot, which zero
    /// avoids.
    Duration max_rewind = std::chrono::milliseconds{500};
    /// How many of each player's events are handled in a tick, up to 32. The rest wait. The limit keeps one
    /// client from flooding a room whose Game passes events on.
    std::size_t events_per_tick = 2;
    /// If set, the game's rooms run at these rates instead of the server's.
    std::optional<Rates> rates;
    /// A join whose token has the "sub" of a player in the room takes that player's seat over, even from a
    /// live connection.
    bool one_seat_per_sub = false;
    /// A room that has had a player is saved when it empties or closes, and wakes through `Game::restore` on
    /// the next join. Its time stands still in between. Only `World::delete_room` ends it.
    bool persistent = false;
    /// Returns why a room cannot be created with these options, which is told to its creator. A room that a
    /// plain join opens has none. Several calls may run at once.
    std::function<std::optional<std::string>(const TextMap& options)> check_options;
    /// If false, only a back end or a queue creates the game's rooms, and clients join those that exist.
    bool clients_create_rooms = true;
    /// At most 16. A player who names none waits in the first.
    std::vector<QueueDefinition> queues;
};

namespace detail {

template <class Rules, class... Arguments>
[[nodiscard]] auto game_factory(Arguments... arguments) {
    // Shared, since a std::function must be copyable and an argument need not be.
    using Kept = std::tuple<std::unwrap_reference_t<Arguments>...>;
    return [kept = std::make_shared<const Kept>(std::move(arguments)...)](World& world) {
        return std::apply([&](auto&... each) { return std::make_unique<Rules>(world, each...); }, *kept);
    };
}

}  // namespace detail

/// Defines a game with the default settings. `Rules` is constructed from a `World&` and the arguments. The
/// definition keeps the arguments, and each room gets them as constants. To share a variable, pass
/// `std::ref`.
template <std::derived_from<Game> Rules, class... Arguments>
[[nodiscard]] GameDefinition define_game(std::string name, Schema schema, Arguments... arguments) {
    return {std::move(name), std::move(schema), detail::game_factory<Rules>(std::move(arguments)...)};
}

}  // namespace tickwire
