#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/game.hpp>
#include <tickwire/request_error.hpp>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tickwire {

class TestRoom;

struct TestRoomOptions {
    /// What `World::options` gives.
    TextMap options = {};
    /// It also seeds `World::random`.
    std::string name = "test";
    /// For a game that has no `GameDefinition::rates`.
    int tick_rate = Rates{}.tick_rate;
};

struct TestJoinOptions {
    TextMap options = {};
    /// As if a verified token had them.
    TextMap claims = {};
    bool spectator = false;
};

/// Why `TestRoom::join` or `TestPlayer::resume` has failed. `what()` is the reason that a client is given.
class JoinError : public std::runtime_error {
public:
    explicit JoinError(const Closure& closure) : std::runtime_error(closure.reason), code(closure.code) {}

    CloseCode code;
};

/// A room as one client has been sent it: without what is secret or out of view, and rounded to each
/// property's precision. Nothing is smoothed or predicted.
struct PlayerView {
    Record room;
    /// In ascending order of id.
    std::vector<Entity> entities;

    /// Null if the client does not see the entity.
    [[nodiscard]] const Entity* find(EntityId id) const;
};

/// A player or spectator of a `TestRoom`. What it does reaches the rules in the next frame. Where a client
/// would refuse a call or its values, the call throws std::invalid_argument, naming the cause.
class TestPlayer {
public:
    ~TestPlayer();

    /// Sets the input that the player gives in each frame from now on. It starts as zeros.
    void set_input(const Record& input);
    /// Changes one value of that input.
    template <class T>
    void set_input(const Field<T>& field, const std::type_identity_t<T>& value) {
        Record changed = input();
        changed.set(field, value);
        set_input(changed);
    }
    /// Makes a bool of the input true for one frame.
    void press(std::string_view property);
    /// Each frame handles `GameDefinition::events_per_tick` of a player's events.
    void send(const Record& event);
    /// Steps until the request is answered, and returns the reply. Throws a `RequestError` if there is none.
    Record request(const Record& args, Duration timeout = std::chrono::seconds{10});
    /// Where a client without an avatar looks from, in a game with a `View`.
    void set_camera(Vec2 place);

    /// 0 for a spectator.
    [[nodiscard]] PlayerId id() const;
    /// The entity that the player steers, or 0.
    [[nodiscard]] EntityId avatar() const;
    /// The frame just stepped, or the last before the connection ended. Valid until the room next steps or is
    /// restored.
    [[nodiscard]] const PlayerView& view() const;
    /// All that the game has sent this client, in order. The test may clear it.
    [[nodiscard]] std::vector<Record>& events();
    /// Why the connection has ended. Empty while it is open.
    [[nodiscard]] const std::optional<Closure>& closure() const;

    /// Loses the connection. The seat is held for `GameDefinition::grace`.
    void disconnect();
    /// Connects again after `disconnect`, and steps as `TestRoom::join` does. Throws a `JoinError`.
    void resume();
    /// Gives up the seat. The game has the player's last events, and then `Game::leave`, before this returns.
    void leave();

private:
    friend class TestRoom;
    struct Impl;

    TestPlayer(TestRoom& room, std::unique_ptr<Impl> impl);
    [[nodiscard]] const Record& input() const;
    void connect();

    TestRoom& room_;
    std::unique_ptr<Impl> impl_;
};

/// One room of a game, run by the server's own code with no socket, thread or real clock. Time passes only in
/// the calls that step. Every frame has a snapshot, and the room stays open while it is empty.
///
/// An exception from the rules closes the room, as on a server, and then leaves the call that ran the rules.
/// So does the server's complaint about a value that cannot be sent.
class TestRoom {
public:
    /// Creates the Game, at frame 0. Throws std::invalid_argument, naming the cause, if a server would refuse
    /// the definition or the options, or if `check_options` does.
    explicit TestRoom(GameDefinition game, const TestRoomOptions& options = {});
    TestRoom(const TestRoom&) = delete;
    TestRoom& operator=(const TestRoom&) = delete;
    ~TestRoom();

    /// Steps until the newcomer has a view, which takes one frame if `Game::admit` accepts at once. Throws a
    /// `JoinError` if the newcomer is refused, or has no answer within 10 s. The room owns the player.
    TestPlayer& join(const TestJoinOptions& options = {});

    /// Runs exactly this many frames. Before each, the background work that the rules have started runs on
    /// the caller's thread, followed by its continuation.
    void step(Frame frames = 1);
    /// Runs the frames of this much time, rounded up.
    void step(Duration time);

    /// The rules' own. Whatever the test changes in it is sent with the next frame. It outlives the room's
    /// closing, but not `restore`, and so does `game`.
    [[nodiscard]] World& world();
    /// Asking for another class than the rules have is a `misuse`.
    template <std::derived_from<Game> Rules>
    [[nodiscard]] Rules& game() {
        auto* found = dynamic_cast<Rules*>(&rules());
        if (found == nullptr) misuse("the room's Game is of another class");
        return *found;
    }

    /// The room's checkpoint, in the format of `tickwire saves export`. Saving a room that has ended, or a
    /// Game that saves nothing, is a `misuse`.
    [[nodiscard]] std::string save();
    /// Replaces the Game with a new one, restored from the checkpoint as after a crash. The players keep
    /// their seats, and their views show the saved frame. If the checkpoint is damaged or `Game::restore`
    /// throws, so does this, and the room stays as it was.
    void restore(std::string_view saved);

private:
    struct Impl;

    [[nodiscard]] Game& rules();

    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
