#pragma once

#include <tickwire/interpolator.hpp>
#include <tickwire/network.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tickwire {

/// Something to tell the game, such as a player's name or a room's map.
struct JoinOption {
    std::string name;
    std::string value;
};

struct ClientOptions {
    std::string game;
    /// The server opens the room if necessary. If empty, a player joins any room with a free seat, and a
    /// spectator joins the room that has the game's name.
    std::string room;
    /// Watch without taking a seat.
    bool spectator = false;
    Smoothing smoothing;
    /// Naming a kind that the game lacks closes the connection, with that as the reason.
    std::vector<KindSmoothing> kind_smoothing;
    NetworkConditions network;
    /// At most 32, in UTF-8.
    std::vector<JoinOption> join_options;
    /// How long to keep trying after a connection that had joined is lost. Zero turns reconnecting off.
    Duration reconnect_for = std::chrono::seconds{30};
    /// The minimum time between two messages of inputs and events, up to 200 ms. A shorter time cuts lag, but
    /// sends more packets. In a game with predicted entities, a changed input does not wait.
    Duration batch_interval = Duration{std::chrono::seconds{1}} / 30;
    /// A JSON Web Token from your back end or sign-in service. Required if the server has a secret or an
    /// issuer.
    std::string token;
    /// What `Client::seat` gave an earlier client. This client takes that seat over, or joins as usual if the
    /// seat is gone.
    std::string seat;
    /// Join afresh, instead of closing, if a resume finds the seat gone, as after a restart of the server.
    bool rejoin = false;
    /// The key of a seat that has been reserved in `room`.
    std::string reservation;
    /// Gives a fresh token for each connection, in place of `token`. It runs on the client's own thread, and
    /// may block for a few seconds. If it throws, that attempt to connect fails.
    std::function<std::string()> token_source;
    /// The options of a room that this client opens, for its game to check. With no `room`, the server opens
    /// a new room, and names it with a short code. A room that exists is joined as it is.
    std::optional<std::vector<JoinOption>> create;
    /// As `create`, and the room is in no list, and closed to quick join.
    bool unlisted = false;
    /// As `create`, and players who name no room may be sent to this one.
    bool open_to_quick_join = false;
    /// Close with `room_not_found` instead of opening a room.
    bool must_exist = false;
    /// With no `room`: join only a room whose metadata has these values.
    std::vector<JoinOption> filter;
};

}  // namespace tickwire
