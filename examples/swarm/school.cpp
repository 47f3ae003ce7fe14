#include "examples/swarm/school.hpp"

#include <algorithm>

namespace swarm {
namespace {

// In metres.
constexpr double separation_range = 3;
constexpr double roaming_range = 18;
constexpr double flee_range = 13;

// The weights of the steering forces. Alignment with the school has a weight of 1.
constexpr double cohesion_per_metre = 0.09;
constexpr double homing_per_metre = 0.04;
constexpr double separation_weight = 1.3;
constexpr double noise_weight = 0.45;
constexpr double flee_weight = 9;

/// In radians a second.
constexpr double fish_max_turn_rate = 5;
constexpr double sprint_speed = 5;

/// Away from each of the others that is within range: of length 1 at no distance, and 0 at the range.
Vec2 repulsion(Vec2 place, std::span<const Swimmer> others, double range) {
    Vec2 sum;
    for (const Swimmer& other : others) {
        const Vec2 away = place - other.place();
        const double squared = dot(away, away);
        if (squared > 0 && squared < range * range) sum = sum + away * (1 / std::sqrt(squared) - 1 / range);
    }
    return sum;
}

}  // namespace

void School::steer(std::span<const Swimmer> hunters, Random& random) {
    Vec2 centre;
    Vec2 course;
    const double share = 1 / static_cast<double>(fish.size());
    for (const Swimmer& one : fish) {
        centre = centre + one.place() * share;
        course = course + one.direction() * share;
    }
    wander = 0.93 * wander + 0.12 * random.uniform();
    const Vec2 homeward = home - centre;
    const Vec2 shared_steering = course + Vec2{-course.y, course.x} * wander +
                                 (homeward - limit_length(homeward, roaming_range)) * homing_per_metre;

    for (Swimmer& one : fish) {
        const Vec2 flee = repulsion(one.place(), hunters, flee_range);
        const Vec2 flocking = limit_length((centre - one.place()) * cohesion_per_metre, 2) +
                              repulsion(one.place(), fish, separation_range) * separation_weight;
        // Stragglers hurry and leaders wait, and all swim in fits and starts.
        const double speed_factor =
            1 + 0.3 * std::clamp(dot(flocking, one.direction()), -1.0, 1.0) + 0.3 * random.uniform();
        one.steer(shared_steering + flocking + random.scatter(noise_weight) + flee * flee_weight,
                  cruising_speed * speed_factor + sprint_speed * std::min(length(flee), 1.0),
                  fish_max_turn_rate);
    }
}

}  // namespace swarm
