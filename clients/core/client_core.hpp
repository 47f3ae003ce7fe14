#pragma once

#include "clients/core/messages.hpp"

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

    /// What to draw. Inputs are produced only here, so a player who is not drawing stands still.
    /// The scene changes only in this call.
    const Scene& sample(TimePoint now);

    void leave();

    [[nodiscard]] ConnectionState state() const;
    /// Null until joined.
    [[nodiscard]] const RoomInfo* room() const;
    /// The entity that this player steers, or 0.
    [[nodiscard]] EntityId avatar() const;
    /// Why the state is `closed`.
    [[nodiscard]] const Closure& closure() const;
    [[nodiscard]] ClientStats stats() const;
};

}  // namespace tickwire
