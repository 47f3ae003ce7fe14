#pragma once

#include <tickwire/limits.hpp>

namespace tickwire {

/// What any one room may hold, whatever its game.
struct RoomLimits {
    /// At most the protocol's own bound.
    std::size_t entities = limits::entities;
    std::size_t spectators = 10'000;
};

}  // namespace tickwire
