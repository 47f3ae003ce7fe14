#pragma once

#include <tickwire/record.hpp>

namespace tickwire {

/// Sets the smoothed properties of `drawn` to those that lie the share `t` of the way between two records of
/// its kind. Positions move in a straight line; angles and rotations turn the short way at a constant speed.
/// Stepped properties are left alone. `drawn` may be one of the two.
void blend(Record& drawn, const Record& from, const Record& to, double t);

}  // namespace tickwire
