#pragma once

#include <tickwire/client_options.hpp>
#include <tickwire/client_status.hpp>
#include <tickwire/find_match.hpp>
#include <tickwire/listeners.hpp>
#include <tickwire/owned_entity.hpp>
#include <tickwire/prediction.hpp>
#include <tickwire/request_error.hpp>
#include <tickwire/room_list.hpp>
#include <tickwire/scene.hpp>
#include <tickwire/upload_options.hpp>

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// A connection to a room, as a player or a spectator.
///
///     Client client{"ws://127.0.0.1:8080", {.game = "arena"}};
///     while (client.state() != ConnectionState::closed) draw(client.sample());
///
/// The socket runs on its own thread, so that snapshots are timed as they arrive and the connection stays up
/// while the application is not drawing. A lost connection is resumed automatically. Call `sample` from one
/// thread; the other methods may be called from any thread.
class Client {
public:
    /// Starts to join, and returns at once. `url` is the server's base URL: ws, wss, http or https, with any
    /// path prefix and query. Throws std::invalid_argument for any other URL, and std::logic_error for
    /// settings that fail their `check`.
    Client(std::string_view url, ClientOptions options);

    /// Leaves the room. Waits up to a second for the server to answer.
    ~Client();

    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;

    /// The clock that a client runs on.
    [[nodiscard]] static TimePoint now() {
        return std::chrono::floor<Duration>(std::chrono::steady_clock::now());
    }

    /// Once this returns true, `sample` gives the whole state and `avatar` is known. False if the time ran
    /// out, or if the join failed: `closure` then says why.
    [[nodiscard]] bool wait_until_joined(Duration timeout = std::chrono::seconds{30}) const;

    /// What to draw. Call it once for each drawn frame: inputs are produced here, so a player who is not
    /// drawing stands still. The scene is valid, and does not change, until the next call.
    const Scene& sample(TimePoint time = now());

    /// For a game with no frame loop: waits up to `timeout` for something to arrive, and calls the listeners
    /// with all that has arrived since the last call. The first call tells of all that exists. Returns false
    /// once the client has closed and nothing is left to tell.
    ///
    /// The listeners run on the caller's thread, and may call the client. If one throws, the rest still run,
    /// and the first exception is then rethrown. Call `dispatch` from one thread.
    bool dispatch(const Listeners& listeners, Duration timeout = std::chrono::seconds{1});

    /// Sets the input that is sent for every tick from now on. The record may have any subset of the
    /// schema's input properties. Returns an error if it has another, or a value that is not finite.
    [[nodiscard]] std::optional<Error> set_input(const Record& input);

    /// Makes a bool of the input true for exactly one tick, however short or long the drawn frame is.
    [[nodiscard]] std::optional<Error> press(std::string_view property);

    /// In a game with a `View`, sets the point in the ground plane that a client without an avatar looks
    /// from. May be called before joining. Returns an error if the point is not finite.
    [[nodiscard]] std::optional<Error> set_camera(Vec2 place);

    /// Sends an event to the game, which gets it once and in order, even across a resume. Returns an error if
    /// the event's kind is not in the schema, or if too many events are unconfirmed. Events from the game
    /// arrive in `Scene::events`.
    [[nodiscard]] std::optional<Error> send(const Record& event);

    /// Makes a request, whose kind is given by the kind of `args`. The game gets it once, in order with this
    /// player's events. The future holds the reply or a `RequestError`, and becomes ready with no call to
    /// `sample`. Throws std::invalid_argument, naming the cause, if the arguments or the timeout are invalid,
    /// if too many requests are pending, or if this is no player in a room. The timeout is at most 24 hours.
    std::future<Record> request(const Record& args, Duration timeout = std::chrono::seconds{10});

    /// In the game `free`, spawns an entity that this player owns. The kind of `values` must have the name of
    /// a kind in the schema, and may have any subset of its properties. Throws std::invalid_argument, naming
    /// the cause, if the values are invalid, if the player may own no more entities, or if no room has been
    /// joined.
    [[nodiscard]] OwnedEntity spawn(const Record& values, const UploadOptions& options = {});

    /// May be called before joining. The step runs only inside `sample`. If the step throws, the avatar does
    /// not move, and the next call of `sample` rethrows the exception, so that no scene or event is lost.
    void set_prediction(Prediction prediction);

    /// Replaces all smoothing settings. Settings that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set_smoothing(const Smoothing& smoothing,
                                                     std::vector<KindSmoothing> kinds = {});

    /// Replaces the simulated network, unless the conditions fail their `check`. `{}` switches it off.
    /// Messages already in flight keep their arrival times.
    [[nodiscard]] std::optional<Error> set_network(const NetworkConditions& conditions);

    /// A secret line of text, for the `ClientOptions::seat` of a later client or process. It changes only
    /// when the client joins afresh. Empty if there is no seat.
    [[nodiscard]] std::string seat() const;
    /// Closes the client and gives up its seat, or cancels the attempt to join. The future tells, within 5 s,
    /// whether the game has had every event that `send` accepted. The destructor does not wait for that.
    std::future<bool> leave();
    /// Closes the client without leaving the room, so that the seat is held for the game's grace time.
    void suspend();

    [[nodiscard]] ConnectionState state() const;
    /// Empty until the client has joined.
    [[nodiscard]] std::optional<RoomInfo> room() const;
    /// The entity that this player steers, or 0.
    [[nodiscard]] EntityId avatar() const;
    /// Why the state is `closed` or `reconnecting`.
    [[nodiscard]] Closure closure() const;
    [[nodiscard]] ClientStats stats() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
