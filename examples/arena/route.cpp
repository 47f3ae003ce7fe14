#include "examples/arena/route.hpp"

#include "examples/arena/rules.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace arena {
namespace {

constexpr double unreachable = std::numeric_limits<double>::infinity();

double straight_distance(Vec2 start, Vec2 end) {
    // The margin is below the radius, or a fighter that touches a wall would seem to be inside it.
    if (is_wall_between(start, end, fighter_radius * 0.6)) return unreachable;
    return length(end - start);
}

/// A shortest way bends only at the corners of walls.
struct Corner {
    Vec2 place;
    /// How far it is to walk to each of the corners.
    std::vector<double> distances;
};

std::vector<Corner> build_corner_graph() {
    std::vector<Corner> corners;
    for (const Box& box : walls) {
        for (const Vec2 place : box.grown(fighter_radius * 1.5).corners()) corners.push_back({place});
    }
    for (Corner& start : corners) {
        for (const Corner& end : corners)
            start.distances.push_back(straight_distance(start.place, end.place));
    }
    // Floyd and Warshall's algorithm.
    for (std::size_t via = 0; via < corners.size(); ++via) {
        for (Corner& start : corners) {
            for (std::size_t end = 0; end < corners.size(); ++end) {
                start.distances[end] =
                    std::min(start.distances[end], start.distances[via] + corners[via].distances[end]);
            }
        }
    }
    return corners;
}

}  // namespace

Vec2 way_towards(Vec2 place, Vec2 goal) {
    if (straight_distance(place, goal) < unreachable) return direction_between(place, goal);

    static const std::vector<Corner> corners = build_corner_graph();
    std::vector<double> last_legs;
    last_legs.reserve(corners.size());
    for (const Corner& corner : corners) last_legs.push_back(straight_distance(corner.place, goal));

    Vec2 next = goal;
    double shortest = unreachable;
    for (const Corner& corner : corners) {
        const double first_leg = straight_distance(place, corner.place);
        // A corner that has been reached gives no direction.
        if (first_leg < fighter_radius / 2 || first_leg >= shortest) continue;
        for (std::size_t last = 0; last < corners.size(); ++last) {
            const double total = first_leg + corner.distances[last] + last_legs[last];
            if (total >= shortest) continue;
            shortest = total;
            next = corner.place;
        }
    }
    return direction_between(place, next);
}

}  // namespace arena
