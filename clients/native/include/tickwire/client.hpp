#pragma once

#include <tickwire/client_options.hpp>
#include <tickwire/client_status.hpp>
#include <tickwire/owned_entity.hpp>
#include <tickwire/prediction.hpp>
#include <tickwire/scene.hpp>
#include <tickwire/upload_options.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// A seat in a room, or a view of it.
///
///     Client client{"ws://127.0.0.1:8080", {.game = "arena"}};
///     while (client.state() != ConnectionState::closed) draw(client.sample());
///
/// The socket runs on a thread of its own, so that snapshots are timed as they arrive and the connection
/// lasts while the application is not drawing. A connection that is lost is resumed by itself. Call `sample`
/// from one thread, and the rest from any.
class Client {
public:
    /// Starts to join, and returns at once. `url` is the server's base: ws, wss, http or https, with any path
    /// prefix and query. Throws std::invalid_argument if it is none of those, and std::logic_error for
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

    /// False if the time ran out, or if the join failed: `closure` then says why.
    [[nodiscard]] bool wait_until_joined(Duration timeout = std::chrono::seconds{30}) const;

    /// What to draw. Call it once for each drawn frame: inputs are produced here, so a player who is not
    /// drawing stands still. The scene is valid, and does not change, until the next call.
    const Scene& sample(TimePoint time = now());

    /// What the player holds from now on. Refused if it is not of the schema's input kind or not finite.
    [[nodiscard]] std::optional<Error> set_input(const Record& input);

    /// Makes a bool of the input true for exactly one tick, however short or long the drawn frame is.
    [[nodiscard]] std::optional<Error> press(std::string_view property);

    /// Where on the ground a client without an avatar looks from, in a game with a `View`. It may be called
    /// before joining. Refused if it is not finite.
    [[nodiscard]] std::optional<Error> set_camera(Vec2 place);

    /// Sends an event to the game, which gets it once and in order, even across a resume. Refused if it is
    /// not of the schema, or if too many are unconfirmed. The game's own events come in `Scene::events`.
    [[nodiscard]] std::optional<Error> send(const Record& event);

    /// In the game `free`, makes an entity that this player owns. The kind of `values` has the name of one of
    /// the schema's, and any of its properties. Throws std::invalid_argument, naming the cause, if it is
    /// unfit, if the player may own no more, or if no room has been joined.
    [[nodiscard]] OwnedEntity spawn(const Record& values, const UploadOptions& options = {});

    /// May be called before joining. The step runs only inside `sample`. One that throws moves nothing, and
    /// its exception comes out of the next `sample`, so that no scene and none of its events are lost.
    void set_prediction(Prediction prediction);

    /// Replaces all smoothing settings. Those that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set_smoothing(const Smoothing& smoothing,
                                                     std::vector<KindSmoothing> kinds = {});

    /// Likewise for the simulated network, which `{}` switches off. Messages under way keep their times.
    [[nodiscard]] std::optional<Error> set_network(const NetworkConditions& conditions);

    [[nodiscard]] ConnectionState state() const;
    /// Nothing until joined.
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

struct ListRoomsOptions {
    /// If empty, every game.
    std::string game;
    /// For a server that has a secret. Only the rooms that it opens are listed.
    std::string token;
    Duration timeout = std::chrono::seconds{10};
};

/// A server's open rooms. Blocks. Throws std::invalid_argument for a malformed URL, name or token, and
/// std::runtime_error, naming the cause, if no list comes.
[[nodiscard]] std::vector<RoomListing> list_rooms(std::string_view url, const ListRoomsOptions& options = {});

}  // namespace tickwire
