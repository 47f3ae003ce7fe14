#pragma once

#include <cmath>
#include <concepts>
#include <numbers>
#include <type_traits>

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

template <class T>
concept Vector = std::same_as<T, Vec2> || std::same_as<T, Vec3>;

}  // namespace detail

// These, and the other templates below, are templates so that a game's own function of the same form takes
// precedence, and is not ambiguous.

template <detail::Vector Vec>
constexpr Vec operator-(Vec v) {
    return v * -1;
}

template <detail::Vector Vec>
constexpr Vec operator*(double factor, Vec v) {
    return v * factor;
}

template <detail::Vector Vec>
constexpr Vec operator/(Vec v, double divisor) {
    v.x /= divisor;
    v.y /= divisor;
    if constexpr (std::same_as<Vec, Vec3>) v.z /= divisor;
    return v;
}

template <detail::Vector Vec>
constexpr Vec& operator+=(Vec& v, std::type_identity_t<Vec> other) {
    return v = v + other;
}

template <detail::Vector Vec>
constexpr Vec& operator-=(Vec& v, std::type_identity_t<Vec> other) {
    return v = v - other;
}

template <detail::Vector Vec>
constexpr Vec& operator*=(Vec& v, double factor) {
    return v = v * factor;
}

template <detail::Vector Vec>
constexpr Vec& operator/=(Vec& v, double divisor) {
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

template <std::same_as<Vec3> Vec>
[[nodiscard]] Vec limit_length(Vec v, double limit) {
    const double current = length(v);
    return current > limit ? v * (limit / current) : v;
}

/// Scales to unit length. The zero vector stays zero.
template <detail::Vector Vec>
[[nodiscard]] Vec normalized(Vec v) {
    const double current = length(v);
    return current > 0 ? v / current : v;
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
