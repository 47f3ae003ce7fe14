#pragma once

#include <tickwire/record.hpp>

// A change in any smoothed property is a Vec3, so that each method is written once for all types. Scalars and
// angles use only x. A quaternion's change is a rotation vector: the axis times the angle.

namespace tickwire {

using Slot = Kind::Slot;

[[nodiscard]] inline bool is_turn(const Slot& slot) {
    return slot.type == Type::angle || slot.type == Type::quaternion;
}

[[nodiscard]] inline bool is_vector(const Slot& slot) {
    return (slot.type == Type::vec2 || slot.type == Type::vec3) && !slot.stepped;
}

/// For an angle or a quaternion.
[[nodiscard]] Vec3 turn_between(const Record& from, const Record& to, const Slot& slot);
/// For a quaternion.
void rotate(Record& record, const Slot& slot, Vec3 turn);

/// The change in a smoothed property from `from` to `to`. Angles and rotations go the short way round.
[[nodiscard]] inline Vec3 displacement(const Record& from, const Record& to, const Slot& slot) {
    if (is_turn(slot)) return turn_between(from, to, slot);
    const double* start = &from.numbers()[slot.offset];
    const double* end = &to.numbers()[slot.offset];
    return {end[0] - start[0], is_vector(slot) ? end[1] - start[1] : 0,
            slot.type == Type::vec3 ? end[2] - start[2] : 0};
}

/// Adds a change to a property, which must be smoothed.
inline void displace(Record& record, const Slot& slot, Vec3 change) {
    if (slot.type == Type::quaternion) {
        rotate(record, slot, change);
        return;
    }
    double* numbers = &record.numbers()[slot.offset];
    numbers[0] += change.x;
    if (is_vector(slot)) numbers[1] += change.y;
    if (slot.type == Type::vec3) numbers[2] += change.z;
}

}  // namespace tickwire
