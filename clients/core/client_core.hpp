#pragma once

#include "clients/core/input_sender.hpp"
#include "clients/core/messages.hpp"
#include "clients/core/round_trip.hpp"
#include "clients/core/snapshot_decoder.hpp"

#include <tickwire/client_options.hpp>
#include <tickwire/client_status.hpp>
#include <tickwire/scene.hpp>

#include <optional>
#include <variant>

namespace tickwire {

/// The client's side of the protocol, without I/O. A shell reports what its socket does through `handle_*`.
/// After each of those, after `sample`, and at `deadline`, it carries out what `poll` returns.
class ClientCore {
public:
    /// Open a socket to the server.
    struct Connect {};
    /// Close the socket with this code and reason, and report nothing more from it.
    struct Disconnect {
        Closure closure;
    };
    using Command = std::variant<Connect, wire::ClientMessage, Disconnect>;

    /// A connection on which nothing has arrived for this long is given up.
    static constexpr Duration silence_limit = std::chrono::seconds{15};

    /// Smoothing settings that fail their `check` are a `misuse`.
    explicit ClientCore(ClientOptions options);

    void handle_open(TimePoint now);
    void handle_message(wire::ServerMessage message, TimePoint now);
    /// Also for a socket that could not be opened.
    void handle_close(Closure closure, TimePoint now);

    /// Call until it returns nothing.
    [[nodiscard]] std::optional<Command> poll(TimePoint now);
    [[nodiscard]] std::optional<TimePoint> deadline() const;

    /// What the player holds from now on. Refused if it is not of the schema's input kind or not finite.
    [[nodiscard]] std::optional<Error> set_input(const Record& input);

    /// Replaces all settings. Those that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set_smoothing(const Smoothing& smoothing,
                                                     std::vector<KindSmoothing> kinds = {});

    /// What to draw. Inputs are produced only here, so a player who is not drawing stands still.
    /// The scene changes only in this call.
    const Scene& sample(TimePoint now);

    void leave();

    [[nodiscard]] ConnectionState state() const { return state_; }
    /// Null until joined.
    [[nodiscard]] const RoomInfo* room() const { return room_ ? &*room_ : nullptr; }
    /// The entity that this player steers, or 0.
    [[nodiscard]] EntityId avatar() const { return avatar_; }
    /// Why the state is `closed`.
    [[nodiscard]] const Closure& closure() const { return closure_; }
    [[nodiscard]] ClientStats stats() const;

private:
    /// All that belongs to one epoch of the room.
    struct Epoch {
        explicit Epoch(const RoomInfo& room);

        SnapshotDecoder decoder;
        InputSender inputs;
        std::optional<Frame> newest_frame;
    };

    void handle(wire::Unreadable, TimePoint now);
    void handle(wire::Welcome welcome, TimePoint now);
    void handle(const wire::Snapshot& snapshot, TimePoint now);
    void handle(wire::Pong pong, TimePoint now);

    void request_keyframe(TimePoint now);
    [[nodiscard]] bool is_update_due(TimePoint now) const;
    [[nodiscard]] wire::Update take_update(TimePoint now);
    void disconnect(Closure closure);

    ClientOptions options_;
    ConnectionState state_ = ConnectionState::connecting;
    Closure closure_;
    /// Waiting for `poll`. A later one replaces it.
    std::optional<Command> command_ = Connect{};
    std::optional<TimePoint> last_heard_;

    std::optional<RoomInfo> room_;
    std::optional<Epoch> epoch_;
    std::optional<Interpolator> interpolator_;
    /// Drawn until the room is known.
    Scene empty_scene_;
    Record input_;
    EntityId avatar_ = 0;

    RoundTrip round_trip_;
    ClientStats stats_;
    std::uint64_t snapshots_acknowledged_ = 0;
    bool wants_keyframe_ = false;
    /// Until then, a keyframe that was asked for is awaited and no other is.
    std::optional<TimePoint> keyframe_due_;
};

}  // namespace tickwire
