#pragma once

#include "examples/arena/rules.hpp"

#include <cstdint>
#include <random>
#include <span>

namespace arena {

/// Plays a fighter as a middling player would: through inputs, late, and with an unsteady hand.
class Brain {
public:
    using Entities = std::span<const Entity* const>;

    explicit Brain(std::uint64_t seed);

    /// The input for the coming `seconds`.
    [[nodiscard]] Record think(const Entity& self, Entities entities, double seconds);

private:
    /// Chosen afresh about twice a second.
    struct Mood {
        double seconds_left = 0;
        /// From -1 to 1: which way it circles its enemy, and how fast.
        double strafe = 0;
        /// How far it aims to one side, in metres for each metre of distance.
        double aim_error = 0;
        bool is_trigger_happy = false;
    };

    void change_mood();
    /// Stays with one enemy while that is in sight. Null if nobody is.
    const Entity* watch(const Entity& self, Entities entities, double seconds);
    [[nodiscard]] Vec2 choose_move(const Entity& self, const Entity* enemy, Entities entities);
    [[nodiscard]] double random_between(double low, double high);

    std::mt19937_64 random_;
    Mood mood_;
    EntityId enemy_ = 0;
    double seconds_to_react_ = 0;
    /// Trails the point that it means to aim at.
    Vec2 gaze_ = field.centre;
    /// Where it strolls when there is nobody to hunt.
    Vec2 haunt_ = spawn_points.front();
};

}  // namespace arena
