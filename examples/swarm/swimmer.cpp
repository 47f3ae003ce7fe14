#include "examples/swarm/swimmer.hpp"

#include "examples/swarm/swarm.hpp"

#include <algorithm>
#include <cmath>

namespace swarm {
namespace {

/// Proportional gains, per second.
constexpr double turn_gain = 3;
constexpr double speed_gain = 4;

Vec2 direction_of(double radians) {
    return {std::cos(radians), std::sin(radians)};
}

Vec2 perpendicular_to(Vec2 v) {
    return {-v.y, v.x};
}

}  // namespace

Swimmer::Swimmer(tickwire::Entity& entity, double speed)
    : entity_(&entity),
      place_(entity.get(position)),
      heading_(entity.get(heading).radians),
      direction_(direction_of(heading_)),
      speed_(speed),
      wanted_speed_(speed) {}

void Swimmer::steer(Vec2 desired, double speed, double max_turn_rate) {
    heading_ = tickwire::wrap_angle(heading_);
    direction_ = direction_of(heading_);
    const double off_course =
        std::atan2(dot(desired, perpendicular_to(direction_)), dot(desired, direction_));
    turn_rate_ = std::clamp(off_course * turn_gain, -max_turn_rate, max_turn_rate);
    wanted_speed_ = speed;
}

void Swimmer::swim(double seconds) {
    const double turn = turn_rate_ * seconds;
    heading_ += turn;
    direction_ = direction_ + perpendicular_to(direction_) * turn;
    speed_ += (wanted_speed_ - speed_) * std::min(speed_gain * seconds, 1.0);
    place_ = place_ + direction_ * (speed_ * seconds);
    entity_->set(position, place_);
    entity_->set(heading, {heading_});
}

}  // namespace swarm
