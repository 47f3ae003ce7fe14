#pragma once

#include "services/bus/subjects.hpp"

#include <tickwire/room_info.hpp>

#include <cstdint>

namespace tickwire {

/// What a simulation tells every gateway about one of its rooms. See `Catalog.Room` in bus.proto.
struct CatalogEntry {
    RoomListing listing;
    /// The name is a secret, which only a back end or an operator may be told.
    bool is_unlisted = false;
    bool is_open_to_quick_join = false;
    /// Filled in by the gateway.
    std::uint64_t simulation = 0;
    std::uint64_t epoch = 0;

    friend bool operator==(const CatalogEntry&, const CatalogEntry&) = default;
};

}  // namespace tickwire
