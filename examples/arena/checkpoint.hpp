#pragma once

#include "examples/arena/schema.hpp"

#include <vector>

/// What a checkpoint holds beyond the entities and the room's properties. No client sees these values.
namespace arena::checkpoint {

using tickwire::EntityId;
using tickwire::Frame;

inline constexpr Field<bool> bots_decided{"bots_decided"};
inline constexpr Field<bool> has_bots{"has_bots"};

/// Each timer belongs to the fighter at the same index.
inline constexpr Field<std::vector<EntityId>> fighters{"fighters"};
inline constexpr Field<std::vector<Frame>> timers{"timers"};
inline constexpr Field<int> next_hue{"next_hue"};
inline constexpr Field<bool> is_truce{"is_truce"};

/// Both lists have an item for every pickup point.
inline constexpr Field<std::vector<EntityId>> packs{"packs"};
inline constexpr Field<std::vector<Frame>> refills{"refills"};

inline constexpr Field<bool> is_break{"is_break"};
inline constexpr Field<Frame> phase_end{"phase_end"};

inline const Kind kind{bots_decided, has_bots, fighters, timers,   next_hue,
                       is_truce,     packs,    refills,  is_break, phase_end};

}  // namespace arena::checkpoint
