#pragma once

#include "clients/core/connection/backoff.hpp"
#include "clients/core/connection/round_trip.hpp"
#include "clients/core/connection/update_pacer.hpp"
#include "clients/core/room_session.hpp"
#include "clients/core/wire/messages.hpp"
#include "clients/core/wire/packing.hpp"

#include <tickwire/client_options.hpp>
#include <tickwire/client_status.hpp>
#include <tickwire/prediction.hpp>
#include <tickwire/scene.hpp>

#include <list>
#include <optional>
#include <variant>

namespace tickwire {

/// The client's side of the protocol, without I/O: bytes go in and come out. A shell reports what its socket
/// does through `handle_*`. After each such call, after `sample`, and at `deadline`, the shell carries out
/// the commands that `poll` returns.
class ClientCore {
public:
    /// Open a socket to the server. It comes again after a connection is lost.
    struct Connect {};
    /// Write these bytes as one binary message.
    struct Send {
        std::string bytes;
    };
    /// Close the socket with this code and reason, and report nothing more from it.
    struct Disconnect {
        Closure closure;
    };
    using Command = std::variant<Connect, Send, Disconnect>;

    /// A connection on which nothing has arrived for this long is given up.
    static constexpr Duration silence_limit = std::chrono::seconds{10};
    /// How long a client that has left waits for the game to handle its last events.
    static constexpr Duration leave_timeout = std::chrono::seconds{5};
    static constexpr Duration max_request_timeout = std::chrono::hours{24};

    /// Smoothing settings that fail their `check` are a `misuse`.
    explicit ClientCore(ClientOptions options);

    void handle_open(TimePoint now);
    void handle_message(std::string_view bytes, TimePoint now);
    /// Also for a socket that could not be opened.
    void handle_close(Closure closure, TimePoint now);

    /// Call until it returns nothing.
    [[nodiscard]] std::optional<Command> poll(TimePoint now);
    [[nodiscard]] std::optional<TimePoint> deadline() const;

    /// What the player holds from now on. Refused if it is not finite, or does not fit the schema's input by
    /// name and type.
    [[nodiscard]] std::optional<Error> set_input(const Record& input);
    /// Needs a room that has been joined.
    [[nodiscard]] const Record& input() { return session_->controls().held(); }

    /// Replaces all settings. Settings that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set_smoothing(const Smoothing& smoothing,
                                                     std::vector<KindSmoothing> kinds = {});

    /// Makes a bool of the input true for exactly one tick, however short or long the drawn frame is.
    [[nodiscard]] std::optional<Error> press(std::string_view property);

    /// Where on the ground a client without an avatar looks from, in a game with a `View`. It may be called
    /// before joining. Refused if it is not finite.
    [[nodiscard]] std::optional<Error> set_camera(Vec2 place);

    /// Sends an event to the game, which gets it once and in order, even across a resume. Refused if it is
    /// not of the schema, or if too many are unconfirmed.
    [[nodiscard]] std::optional<Error> send(const Record& event);

    /// Sends a request as `send` does an event. Unless it is refused, `take_outcomes` gives it exactly one
    /// outcome. The timeout is above zero, and at most `max_request_timeout`.
    [[nodiscard]] std::optional<Error> request(RequestId id, const Record& args, Duration timeout,
                                               TimePoint now);
    /// Call it after `poll`.
    [[nodiscard]] std::vector<RequestOutcome> take_outcomes();

    /// `spawn` and `owned` are for the game `free`, and need a room that has been joined. `values` is of one
    /// of the schema's kinds, and the options are within their ranges.
    [[nodiscard]] std::optional<Error> spawn(const Record& values, const UploadOptions& uploads,
                                             TimePoint now);
    [[nodiscard]] OwnedEntities& owned() { return session_->owned(); }

    /// May be called at any time, even before joining. The step runs only inside `sample`.
    void set_prediction(Prediction prediction);

    /// What to draw. Inputs are produced only here, so a player who is not drawing stands still.
    /// The scene changes only in this call.
    const Scene& sample(TimePoint now);
    /// What the last `sample` wrote. Needs a room that has been joined.
    [[nodiscard]] const SceneWrites& scene_writes() const { return session_->scene_writes(); }

    /// Says which news to keep for `take_news`. It may be called before joining.
    void listen(Listening listening);
    [[nodiscard]] bool has_news() const { return session_ && session_->has_news(); }
    [[nodiscard]] News take_news() { return session_ ? session_->take_news() : News{}; }

    /// The state is `closed` at once. If events are unconfirmed, the socket stays open until the game has had
    /// them, for up to `leave_timeout`.
    void leave();
    /// For a shell that cannot wait: sends the last events, and closes the socket right after them.
    void leave_at_once() { hang_up(CloseCode::normal); }
    /// Empty until the client has closed, and has stopped waiting. False if the game may not have had them
    /// all.
    [[nodiscard]] std::optional<bool> were_events_handled() const;
    /// Closes, and lets the server hold the seat for a later client.
    void suspend() { hang_up(CloseCode::going_away); }

    /// For `ClientOptions::seat`. Empty if there is no seat that could still be held.
    [[nodiscard]] std::string seat() const;
    /// For a client that is back from a sleep in which a later client had its seat: the next connection takes
    /// this seat over, instead of resuming.
    void take_over(std::string seat) { options_.seat = std::move(seat); }
    /// For the next connection, and those after it.
    void set_token(std::string token) { options_.token = std::move(token); }
    /// Whether the seat is held when the socket closes with `going_away`, as by default it is.
    void set_returns(bool returns) { returns_ = returns; }

    /// It is `connecting` until there is a state to draw.
    [[nodiscard]] ConnectionState state() const;
    /// Null until the first Welcome.
    [[nodiscard]] const RoomInfo* room() const { return session_ ? &session_->room() : nullptr; }
    /// The entity that this player steers, or 0.
    [[nodiscard]] EntityId avatar() const { return session_ ? session_->avatar() : 0; }
    /// Why the state is `closed` or `reconnecting`.
    [[nodiscard]] const Closure& closure() const { return closure_; }
    [[nodiscard]] ClientStats stats() const;
    /// Null until joined.
    [[nodiscard]] const Continuity* continuity() const {
        return session_ ? &session_->continuity() : nullptr;
    }

private:
    struct Outage {
        Backoff backoff;
        TimePoint start;
    };

    void handle_unreadable(TimePoint now);
    /// A message of a later version of the protocol is dropped.
    void handle(std::monostate /*message*/, TimePoint /*now*/) {}
    void handle(wire::Welcome& welcome, TimePoint now);
    void handle(wire::Snapshot& snapshot, TimePoint now);
    void handle(wire::Pong pong, TimePoint now);
    /// Adds what the session has to send.
    [[nodiscard]] Send finish_update(wire::Update update);
    void count_snapshot(bool was_decoded, TimePoint now);

    [[nodiscard]] bool opens_own_room() const {
        return options_.create || options_.unlisted || options_.open_to_quick_join;
    }
    [[nodiscard]] std::optional<Closure> refusal_of(const RoomInfo& room) const;
    [[nodiscard]] std::optional<Error> check_is_playing() const;

    /// Open, or being opened.
    [[nodiscard]] bool has_socket() const { return state_ != ConnectionState::closed && !retry_at_; }
    void hang_up(CloseCode code);
    void queue_final_updates();
    void disconnect(Closure closure, TimePoint now);
    /// Plans another attempt, or closes for good.
    void lose_socket(Closure closure, TimePoint now);
    [[nodiscard]] bool should_join_afresh() const;
    void plan_retry(TimePoint now);
    [[nodiscard]] std::optional<TimePoint> connection_deadline() const;

    /// Its `seat` is cleared once the server has answered.
    ClientOptions options_;
    Prediction prediction_;
    Listening listening_;
    /// Until a room has been joined.
    std::optional<Vec2> first_camera_;
    /// As the connection has it: `joined` from a Welcome on, and also while `is_leaving_`.
    ConnectionState state_ = ConnectionState::connecting;
    Closure closure_;
    /// Waits for `poll`. A later command replaces it.
    std::optional<Command> command_ = Connect{};
    /// The inputs and events that were unsent when the client left. They go before the `Disconnect`.
    std::list<Send> final_updates_;
    /// The client has left, and waits for the server to close the socket.
    bool is_leaving_ = false;
    TimePoint leave_deadline_ = TimePoint::max();
    bool is_leave_confirmed_ = false;
    std::optional<TimePoint> last_heard_;
    std::optional<Outage> outage_;
    std::optional<TimePoint> retry_at_;
    std::uint32_t resume_attempts_ = 0;
    /// The present connection asks for a new seat, since the one before found the old seat gone.
    bool is_afresh_ = false;
    bool returns_ = true;

    std::optional<RoomSession> session_;
    /// Drawn until a room has been joined.
    Scene empty_scene_;
    UpdatePacer pacer_{options_.batch_interval};
    InputPacker packer_;
    SnapshotUnpacker unpacker_;
    RoundTrip round_trip_;
    ClientStats stats_;
};

}  // namespace tickwire
