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
    struct Tactics {
        double seconds_left = 0;
        /// From -1 to 1: which way the bot circles its enemy, and how fast.
        double strafe = 0;
        /// How far the bot aims to one side, in metres for each metre of distance.
        double aim_error = 0;
        bool wants_to_fire = false;
    };

    void change_tactics();
    /// Keeps the same enemy for as long as it is in sight. Null if no enemy is in sight.
    const Entity* track_enemy(const Entity& self, Entities entities, double seconds);
    [[nodiscard]] Vec2 choose_move(const Entity& self, const Entity* enemy, Entities entities);
    [[nodiscard]] double random_between(double low, double high);

    std::mt19937_64 random_;
    Tactics tactics_;
    EntityId enemy_ = 0;
    double seconds_to_react_ = 0;
    /// Lags behind the point that the bot wants to aim at.
    Vec2 aim_ = field.centre;
    /// Where the bot walks when there is nobody to hunt.
    Vec2 patrol_goal_ = spawn_points.front();
};

}  // namespace arena
