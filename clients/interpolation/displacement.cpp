#include "clients/interpolation/displacement.hpp"

#include "proto/codec/components.hpp"

#include <tickwire/portable_math.hpp>

namespace tickwire {
namespace {

/// Turns by `b` and then by `a`. The terms are paired so that a rotation and its inverse cancel exactly.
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

Vec3 displacement(const Record& from, const Record& to, const Slot& slot) {
    const auto along = [&](std::size_t axis) {
        return to.numbers()[slot.offset + axis] - from.numbers()[slot.offset + axis];
    };
    switch (slot.type) {
        case Type::scalar: return {.x = along(0)};
        case Type::vec2: return {.x = along(0), .y = along(1)};
        case Type::vec3: return {along(0), along(1), along(2)};
        case Type::angle: return {.x = wrap_angle(along(0))};
        case Type::quaternion: return turn_between(load<Quaternion>(from, slot), load<Quaternion>(to, slot));
        default: return {};
    }
}

void displace(Record& record, const Slot& slot, Vec3 change) {
    switch (slot.type) {
        case Type::scalar:
        case Type::angle: record.numbers()[slot.offset] += change.x; break;
        case Type::vec2: store(record, slot, load<Vec2>(record, slot) + Vec2{change.x, change.y}); break;
        case Type::vec3: store(record, slot, load<Vec3>(record, slot) + change); break;
        case Type::quaternion: store(record, slot, turned(load<Quaternion>(record, slot), change)); break;
        default: break;
    }
}

}  // namespace tickwire
