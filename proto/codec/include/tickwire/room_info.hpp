#pragma once

#include <tickwire/state.hpp>

#include <string>

namespace tickwire {

/// What a client learns when it joins.
struct RoomInfo {
    std::string name;
    Schema schema;
    Rates rates;
    /// 0 for a spectator.
    PlayerId player = 0;
};

}  // namespace tickwire
