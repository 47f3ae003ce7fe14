#include "examples/arena/map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arena {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The distances along a ray between which it is inside something.
struct Interval {
    double entry;
    double exit;
};

Interval interval_between(double low, double high, double origin, double direction) {
    if (direction == 0) return {-infinity, origin >= low && origin <= high ? infinity : -infinity};
    const double to_low = (low - origin) / direction;
    const double to_high = (high - origin) / direction;
    return {std::min(to_low, to_high), std::max(to_low, to_high)};
}

Interval interval_within(const Box& box, const Ray& ray) {
    const Interval x = interval_between(box.low().x, box.high().x, ray.origin.x, ray.direction.x);
    const Interval y = interval_between(box.low().y, box.high().y, ray.origin.y, ray.direction.y);
    return {std::max({x.entry, y.entry, 0.0}), std::min(x.exit, y.exit)};
}

double distance_to_box(const Ray& ray, const Box& box) {
    const Interval inside = interval_within(box, ray);
    if (inside.entry > inside.exit) return infinity;
    return inside.entry;
}

Vec2 nearest_within(const Box& box, Vec2 point) {
    return {std::clamp(point.x, box.low().x, box.high().x), std::clamp(point.y, box.low().y, box.high().y)};
}

}  // namespace

Vec2 direction_between(Vec2 start, Vec2 end) {
    const double distance = length(end - start);
    return distance > 0 ? (end - start) * (1 / distance) : Vec2{};
}

Vec2 keep_clear(Vec2 centre, double radius) {
    for (const Box& box : walls) {
        const Vec2 nearest = nearest_within(box, centre);
        const Vec2 gap = centre - nearest;
        if (dot(gap, gap) < radius * radius) centre = nearest + direction_between(nearest, centre) * radius;
    }
    return nearest_within(field.grown(-radius), centre);
}

double reach_of(const Ray& ray) {
    double reach = interval_within(field, ray).exit;
    for (const Box& box : walls) reach = std::min(reach, distance_to_box(ray, box));
    return reach;
}

bool is_wall_between(Vec2 start, Vec2 end, double margin) {
    const Ray ray{start, direction_between(start, end)};
    const double distance = length(end - start);
    return std::ranges::any_of(
        walls, [&](const Box& box) { return distance_to_box(ray, box.grown(margin)) < distance; });
}

std::optional<double> distance_to_disc(const Ray& ray, Vec2 centre, double radius) {
    const Vec2 offset = centre - ray.origin;
    const double along = dot(offset, ray.direction);
    const double half_chord_squared = radius * radius - (dot(offset, offset) - along * along);
    if (half_chord_squared < 0) return std::nullopt;
    const double half_chord = std::sqrt(half_chord_squared);
    if (along + half_chord < 0) return std::nullopt;
    return std::max(along - half_chord, 0.0);
}

}  // namespace arena
