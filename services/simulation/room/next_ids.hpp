#pragma once

#include <tickwire/state.hpp>

namespace tickwire {

/// The ids that a room gives out next. They pass from owner to owner, so that no id is used twice.
struct NextIds {
    EntityId entity = 1;
    PlayerId player = 1;

    friend bool operator==(NextIds, NextIds) = default;
};

}  // namespace tickwire
