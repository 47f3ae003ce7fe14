#pragma once

#include "services/simulation/room/next_ids.hpp"

#include <cstdint>
#include <string>

namespace tickwire {

/// A cheap stand-in for what is stored of a room. While it stays equal, a new checkpoint would differ from
/// the last only in its frame and in the players' input numbers.
struct Fingerprint {
    NextIds ids;
    /// See `WorldState::version`. 0 if the game saves nothing.
    std::uint64_t world_version = 0;
    /// The serialized checkpoint without its world. Empty if the game saves nothing.
    std::string rest;
    /// The room has settings, which its lease holds.
    bool is_created = false;

    friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

}  // namespace tickwire
