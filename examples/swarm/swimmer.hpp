#pragma once

#include <tickwire/state.hpp>

#include <random>

namespace swarm {

using tickwire::Vec2;

class Random {
public:
    /// From -1 to 1. The standard distribution is several times slower, as it takes logarithms.
    double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-52 - 1; }
    /// A point whose coordinates are both from `-reach` to `reach`.
    Vec2 scatter(double reach) { return Vec2{uniform(), uniform()} * reach; }

private:
    std::mt19937_64 engine_{std::random_device{}()};
};

/// Moves an entity along an arc, which `steer` changes now and then.
class Swimmer {
public:
    /// Starts from the entity's position and heading. The speed is in metres a second.
    Swimmer(tickwire::Entity& entity, double speed);

    /// Begins to turn towards `desired`, at up to `max_turn_rate` radians a second, and to take on the speed.
    void steer(Vec2 desired, double speed, double max_turn_rate);
    void swim(double seconds);

    [[nodiscard]] tickwire::EntityId id() const { return entity_->id(); }
    [[nodiscard]] Vec2 place() const { return place_; }
    /// Of about unit length.
    [[nodiscard]] Vec2 direction() const { return direction_; }

private:
    tickwire::Entity* entity_;
    Vec2 place_;
    double heading_;
    /// Follows the heading, to spare a sine and a cosine in each tick.
    Vec2 direction_;
    double speed_;
    double wanted_speed_;
    double turn_rate_ = 0;
};

}  // namespace swarm
