#pragma once

#include "services/runtime/rate_meter.hpp"

namespace tickwire {

/// What a room has cost its thread. It is counted only during `Simulation::time_rooms`.
struct RoomLoad {
    RateMeter microseconds;
    RateMeter ticks;
};

}  // namespace tickwire
