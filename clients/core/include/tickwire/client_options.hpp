#pragma once

#include <tickwire/interpolator.hpp>
#include <tickwire/network.hpp>

#include <string>
#include <vector>

namespace tickwire {

struct ClientOptions {
    std::string game;
    /// Opened if nobody is in it. Empty means the game's name.
    std::string room;
    /// Watch without taking a seat.
    bool spectator = false;
    Smoothing smoothing;
    /// Naming a kind that the game lacks closes the connection, with that as the reason.
    std::vector<KindSmoothing> kind_smoothing;
    NetworkConditions network;
};

}  // namespace tickwire
