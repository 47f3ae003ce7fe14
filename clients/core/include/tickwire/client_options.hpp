#pragma once

#include <tickwire/interpolator.hpp>

#include <string>

namespace tickwire {

struct ClientOptions {
    std::string game;
    /// Opened if nobody is in it. Empty means the game's name.
    std::string room;
    /// Watch without taking a seat.
    bool spectator = false;
    Smoothing smoothing;
};

}  // namespace tickwire
