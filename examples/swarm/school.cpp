#include "examples/swarm/school.hpp"

#include <algorithm>

namespace swarm {
namespace {

// In metres.
constexpr double elbow_room = 3;
constexpr double roaming_range = 18;
constexpr double alarm_range = 13;

// The strengths of urges, beside that to swim the school's way, which is 1.
constexpr double cohesion_per_metre = 0.09;
constexpr double homesickness_per_metre = 0.04;
constexpr double shyness = 1.3;
constexpr double restlessness = 0.45;
constexpr double panic = 9;

constexpr double agility = 5;
constexpr double sprint_speed = 5;

/// Away from each of the others that is within range: of length 1 at no distance, and 0 at the range.
Vec2 aversion(Vec2 place, std::span<const Swimmer> others, double range) {
    Vec2 sum;
    for (const Swimmer& other : others) {
        const Vec2 away = place - other.place();
        const double squared = dot(away, away);
        if (squared > 0 && squared < range * range) sum = sum + away * (1 / std::sqrt(squared) - 1 / range);
    }
    return sum;
}

}  // namespace

void School::steer(std::span<const Swimmer> hunters, Dice& dice) {
    Vec2 centre;
    Vec2 course;
    const double share = 1 / static_cast<double>(fish.size());
    for (const Swimmer& one : fish) {
        centre = centre + one.place() * share;
        course = course + one.direction() * share;
    }
    whim = 0.93 * whim + 0.12 * dice.roll();
    const Vec2 homeward = home - centre;
    const Vec2 shared_wish = course + Vec2{-course.y, course.x} * whim +
                             (homeward - limit_length(homeward, roaming_range)) * homesickness_per_metre;

    for (Swimmer& one : fish) {
        const Vec2 fear = aversion(one.place(), hunters, alarm_range);
        const Vec2 company = limit_length((centre - one.place()) * cohesion_per_metre, 2) +
                             aversion(one.place(), fish, elbow_room) * shyness;
        // Stragglers hurry and leaders wait, and all swim in fits and starts.
        const double haste =
            1 + 0.3 * std::clamp(dot(company, one.direction()), -1.0, 1.0) + 0.3 * dice.roll();
        one.steer(shared_wish + company + dice.scatter(restlessness) + fear * panic,
                  cruising_speed * haste + sprint_speed * std::min(length(fear), 1.0), agility);
    }
}

}  // namespace swarm
