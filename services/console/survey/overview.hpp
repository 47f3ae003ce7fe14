#pragma once

#include "services/console/selection.hpp"
#include "services/console/survey/deployment.hpp"

// Each gives the JSON of a message in page/protocol.ts.

namespace tickwire {

/// An `Overview`: the totals, processes and hosts, and one page of the rooms.
[[nodiscard]] std::string describe_overview(const Deployment& deployment, const Selection& selection);

/// A `RoomDetails` of the selected room, with one page of its players.
[[nodiscard]] std::string describe_room(const Deployment& deployment, const Selection& selection);

}  // namespace tickwire
