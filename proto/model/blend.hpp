#pragma once

#include <tickwire/state.hpp>

namespace tickwire {

/// Whether one unbroken path leads from one to the other, so that they may be blended. Smoothing, prediction
/// and rewinding must agree on this.
[[nodiscard]] inline bool continues(const Entity& before, const Entity& after) {
    return after.id() == before.id() && after.teleports() == before.teleports() && after.is(before.kind());
}

/// Sets the smoothed properties of `drawn` to those that lie the share `t` of the way between two records of
/// its kind. Positions move in a straight line; angles and rotations turn the short way at a constant speed.
/// Stepped properties are left alone. `drawn` may be one of the two.
void blend(Record& drawn, const Record& from, const Record& to, double t);

}  // namespace tickwire
