#include "proto/model/values/blend.hpp"

#include "proto/model/components.hpp"

#include <tickwire/portable_math.hpp>

#include <cmath>

namespace tickwire {
namespace {

double dot(Quaternion a, Quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

double length(Quaternion q) {
    return std::sqrt(dot(q, q));
}

Quaternion weighted_sum(Quaternion a, double of_a, Quaternion b, double of_b) {
    return {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
            a.w * of_a + b.w * of_b};
}

template <class Linear>
Linear mix(Linear from, Linear to, double t) {
    return from + (to - from) * t;
}

Angle mix(Angle from, Angle to, double t) {
    return {from.radians + wrap_angle(to.radians - from.radians) * t};
}

Quaternion mix(Quaternion from, Quaternion to, double t) {
    constexpr double negligible_chord = 1e-9;

    // q and -q are the same rotation, and the nearer of the two is reached the short way.
    const double sign = dot(from, to) < 0 ? -1 : 1;
    const double chord = length(weighted_sum(from, 1, to, -sign));
    if (chord < negligible_chord) return from;

    // Unlike the arc cosine of the dot product, this keeps its precision for small turns.
    const double arc = 2 * portable::atan2(chord, length(weighted_sum(from, 1, to, sign)));
    return normalized(weighted_sum(from, portable::sin(arc * (1 - t)), to, sign * portable::sin(arc * t)));
}

}  // namespace

void blend(Record& drawn, const Record& from, const Record& to, double t) {
    for (const Kind::Slot& slot : drawn.kind().slots()) {
        if (slot.stepped) continue;
        const auto mix_as = [&]<class T>(T) {
            store(drawn, slot, mix(load<T>(from, slot), load<T>(to, slot), t));
        };
        switch (slot.type) {
            case Type::scalar: mix_as(double{}); break;
            case Type::vec2: mix_as(Vec2{}); break;
            case Type::vec3: mix_as(Vec3{}); break;
            case Type::angle: mix_as(Angle{}); break;
            case Type::quaternion: mix_as(Quaternion{}); break;
            default: break;
        }
    }
}

}  // namespace tickwire
