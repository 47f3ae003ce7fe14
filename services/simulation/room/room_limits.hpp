#pragma once

#include <tickwire/limits.hpp>

namespace tickwire {

/// Limits on every room, whatever its game.
struct RoomLimits {
    /// At most `limits::entities`.
    std::size_t entities = limits::entities;
    std::size_t spectators = 10'000;
};

}  // namespace tickwire
