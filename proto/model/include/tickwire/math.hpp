#pragma once

#include <cmath>
#include <numbers>

// Only add, multiply, divide and sqrt are used here: they give the same bits natively and in WebAssembly.

namespace tickwire {

inline constexpr double full_turn = 2 * std::numbers::pi;

struct Vec2 {
    double x = 0;
    double y = 0;

    friend bool operator==(Vec2, Vec2) = default;
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
};

struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend bool operator==(Vec3, Vec3) = default;
    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 a, double f) { return {a.x * f, a.y * f, a.z * f}; }
};

namespace detail {

/// A parameter that takes a `T` by a conversion. Overload resolution then prefers any function of the same
/// name that a game has defined for itself, whether it takes a float or is a template.
template <class T>
struct Operand {
    constexpr Operand(T given) : value(given) {}

    T value;
};

}  // namespace detail

constexpr Vec2 operator-(detail::Operand<Vec2> v) {
    return v.value * -1;
}
constexpr Vec2 operator*(detail::Operand<double> factor, Vec2 v) {
    return v * factor.value;
}
constexpr Vec2 operator/(Vec2 v, detail::Operand<double> divisor) {
    return {v.x / divisor.value, v.y / divisor.value};
}
constexpr Vec2& operator+=(detail::Operand<Vec2&> v, Vec2 other) {
    return v.value = v.value + other;
}
constexpr Vec2& operator-=(detail::Operand<Vec2&> v, Vec2 other) {
    return v.value = v.value - other;
}
constexpr Vec2& operator*=(Vec2& v, detail::Operand<double> factor) {
    return v = v * factor.value;
}
constexpr Vec2& operator/=(Vec2& v, detail::Operand<double> divisor) {
    return v = v / divisor;
}

constexpr Vec3 operator-(detail::Operand<Vec3> v) {
    return v.value * -1;
}
constexpr Vec3 operator*(detail::Operand<double> factor, Vec3 v) {
    return v * factor.value;
}
constexpr Vec3 operator/(Vec3 v, detail::Operand<double> divisor) {
    return {v.x / divisor.value, v.y / divisor.value, v.z / divisor.value};
}
constexpr Vec3& operator+=(detail::Operand<Vec3&> v, Vec3 other) {
    return v.value = v.value + other;
}
constexpr Vec3& operator-=(detail::Operand<Vec3&> v, Vec3 other) {
    return v.value = v.value - other;
}
constexpr Vec3& operator*=(Vec3& v, detail::Operand<double> factor) {
    return v = v * factor.value;
}
constexpr Vec3& operator/=(Vec3& v, detail::Operand<double> divisor) {
    return v = v / divisor;
}

/// A direction. Smoothing turns it the short way round.
struct Angle {
    double radians = 0;

    friend bool operator==(Angle, Angle) = default;
};

/// A rotation in space, of unit length.
struct Quaternion {
    double x = 0;
    double y = 0;
    double z = 0;
    double w = 1;

    friend bool operator==(Quaternion, Quaternion) = default;
};

[[nodiscard]] constexpr double dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

[[nodiscard]] constexpr double dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

[[nodiscard]] inline double length(Vec2 v) {
    return std::sqrt(dot(v, v));
}

[[nodiscard]] inline double length(Vec3 v) {
    return std::sqrt(dot(v, v));
}

/// Shortens a vector that is longer than `limit`. Unlike normalizing, it is safe for the zero vector.
[[nodiscard]] inline Vec2 limit_length(Vec2 v, double limit) {
    const double current = length(v);
    return current > limit ? v * (limit / current) : v;
}

[[nodiscard]] inline Vec3 limit_length(Vec3 v, detail::Operand<double> limit) {
    const double current = length(v);
    return current > limit.value ? v * (limit.value / current) : v;
}

/// Scales to unit length. The zero vector stays zero.
[[nodiscard]] inline Vec2 normalized(detail::Operand<Vec2> v) {
    const double current = length(v.value);
    return current > 0 ? v.value / current : v.value;
}

[[nodiscard]] inline Vec3 normalized(detail::Operand<Vec3> v) {
    const double current = length(v.value);
    return current > 0 ? v.value / current : v.value;
}

/// The same direction, in [-pi, pi).
[[nodiscard]] inline double wrap_angle(double radians) {
    return radians - full_turn * std::floor(radians / full_turn + 0.5);
}

/// Scales to unit length. The zero quaternion becomes "no rotation".
[[nodiscard]] inline Quaternion normalized(Quaternion q) {
    const double norm = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return norm > 0 ? Quaternion{q.x / norm, q.y / norm, q.z / norm, q.w / norm} : Quaternion{};
}

}  // namespace tickwire
