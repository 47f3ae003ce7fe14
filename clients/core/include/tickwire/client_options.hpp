#pragma once

#include <tickwire/interpolator.hpp>
#include <tickwire/network.hpp>

#include <string>
#include <vector>

namespace tickwire {

/// Something to tell the game on joining, such as a name or a password.
struct JoinOption {
    std::string name;
    std::string value;
};

struct ClientOptions {
    std::string game;
    /// Opened if nobody is in it. If empty, a player gets any room with a free seat, and a spectator the one
    /// named as the game.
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
    /// The least time between two messages of inputs and events, up to 200 ms. Less cuts lag, and costs
    /// packets.
    Duration batch_interval = Duration{std::chrono::seconds{1}} / 30;
    /// From your back end, for a server that has a secret.
    std::string token;
};

}  // namespace tickwire
