#pragma once

#include "proto/model/predicted.hpp"

#include <tickwire/client_options.hpp>

namespace tickwire {

/// All that a client needs to create the rules as the room did.
struct RoomOrigin : Opening {
    /// See `World::options`.
    std::vector<JoinOption> options;
};

}  // namespace tickwire
