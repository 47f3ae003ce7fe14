#include "clients/interpolation/methods/displacement.hpp"

#include "proto/model/components.hpp"

#include <tickwire/portable_math.hpp>

namespace tickwire {
namespace {

/// Rotates by `b` and then by `a`. The terms are paired so that a rotation and its inverse cancel exactly.
Quaternion operator*(Quaternion a, Quaternion b) {
    return {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
            (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
            (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

Vec3 turn_between(Quaternion from, Quaternion to) {
    const Quaternion turn = to * Quaternion{-from.x, -from.y, -from.z, from.w};
    const Vec3 axis{turn.x, turn.y, turn.z};
    const double sine = length(axis);
    if (sine == 0) return {};
    return axis * (std::copysign(2 * portable::atan2(sine, std::abs(turn.w)), turn.w) / sine);
}

Quaternion turned(Quaternion q, Vec3 turn) {
    const double angle = length(turn);
    if (angle == 0) return q;
    const Vec3 axis = turn * (portable::sin(angle / 2) / angle);
    return normalized(Quaternion{axis.x, axis.y, axis.z, portable::cos(angle / 2)} * q);
}

}  // namespace

[[gnu::noinline]] Vec3 turn_between(const Record& from, const Record& to, const Slot& slot) {
    if (slot.type == Type::angle)
        return {.x = wrap_angle(to.numbers()[slot.offset] - from.numbers()[slot.offset])};
    return turn_between(load<Quaternion>(from, slot), load<Quaternion>(to, slot));
}

[[gnu::noinline]] void rotate(Record& record, const Slot& slot, Vec3 turn) {
    store(record, slot, turned(load<Quaternion>(record, slot), turn));
}

}  // namespace tickwire
