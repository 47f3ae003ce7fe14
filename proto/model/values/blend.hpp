#pragma once

#include <tickwire/state.hpp>

namespace tickwire {

/// Whether both are the same entity with no teleport in between, so that they may be blended. Smoothing,
/// prediction and rewinding must agree on this.
[[nodiscard]] inline bool continues(const Entity& before, const Entity& after) {
    return after.id() == before.id() && after.teleports() == before.teleports() && after.is(before.kind());
}

/// Sets the smoothed properties of `drawn` to the values at the fraction `t` between two records of its kind.
/// Positions move in a straight line; angles and rotations turn the short way at a constant speed. Stepped
/// properties are left alone. `drawn` may be the same object as `from` or `to`.
void blend(Record& drawn, const Record& from, const Record& to, double t);

}  // namespace tickwire
