#pragma once

#include <tickwire/state.hpp>
#include <tickwire/text_map.hpp>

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

/// An open room, as it was at most a second ago.
struct RoomListing {
    std::string game;
    std::string name;
    /// Includes players who are still joining, and disconnected players who may resume.
    std::size_t players = 0;
    std::size_t capacity = 0;
    bool locked = false;
    /// See `World::set_metadata`.
    TextMap metadata;

    friend bool operator==(const RoomListing&, const RoomListing&) = default;
};

}  // namespace tickwire
