#pragma once

#include <tickwire/record.hpp>

// A change in any smoothed property is a Vec3, so that each method is written once for all types. Scalars and
// angles use its x. For a quaternion it is the axis of the turn, times the angle.

namespace tickwire {

using Slot = Kind::Slot;

/// What takes the property from one record's value to the other's, the short way.
[[nodiscard]] Vec3 displacement(const Record& from, const Record& to, const Slot& slot);

void displace(Record& record, const Slot& slot, Vec3 change);

[[nodiscard]] inline bool is_turn(const Slot& slot) {
    return slot.type == Type::angle || slot.type == Type::quaternion;
}

[[nodiscard]] inline bool is_vector(const Slot& slot) {
    return slot.type == Type::vec2 || slot.type == Type::vec3;
}

}  // namespace tickwire
