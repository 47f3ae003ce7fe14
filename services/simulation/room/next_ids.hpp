#pragma once

#include <tickwire/state.hpp>

namespace tickwire {

/// The ids that a room gives out next. They outlive its owners, so that none is used twice.
struct NextIds {
    EntityId entity = 1;
    PlayerId player = 1;
};

}  // namespace tickwire
