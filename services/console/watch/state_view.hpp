#pragma once

#include "services/console/selection.hpp"
#include "services/console/watch/room_mirror.hpp"

// Each gives the JSON of a message in page/protocol.ts. The watch must have a state.

namespace tickwire {

/// The map of a room with more entities shows an even share of each kind.
inline constexpr std::size_t max_map_points = 2000;

/// A `RoomState`: the room's properties, one page of one kind's entities, and the map.
[[nodiscard]] std::string describe_state(const RoomMirror& watch, const Selection& selection);

/// A `RoomCosts`: the dearest properties.
[[nodiscard]] std::string describe_costs(const RoomMirror& watch, TimePoint now);

}  // namespace tickwire
