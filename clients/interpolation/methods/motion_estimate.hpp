#pragma once

#include <tickwire/math.hpp>
#include <tickwire/time.hpp>

namespace tickwire {

struct Sample;

/// What `automatic` has learnt of how one property moves, up to one sample. Spans of time are in frames.
struct Habit {
    // Means over the last few seconds. A swerve is the change in velocity from one sample to the next.
    double speed_squared = 0;
    double swerve_squared = 0;
    /// Of each swerve times the one before. It is high where swerves tend to go on, as in a car's curves.
    double swerve_persistence = 0;

    Vec3 swerve;
    /// The best estimate at the sample itself.
    Vec3 velocity;
    /// The share of that velocity which can no longer be trusted after each further frame.
    double doubt = 0;

    /// How far it is likely to move. An erratic mover is guessed less far than a steady one.
    [[nodiscard]] Vec3 travel(double frames) const { return velocity * (frames / (1 + doubt * frames)); }
};

/// Fills in the habits of a sample that has just arrived, from those of the one before.
void learn(Sample& sample, Rates rates);

/// Sums up how predictable a number of entities are.
class Steadiness {
public:
    /// Counts the sample's vectors, the fastest the most.
    void add(const Sample& sample);

    /// For how many send intervals their velocities stay roughly right. Zero if nothing moves.
    [[nodiscard]] double intervals() const;

private:
    double speed_squared_ = 0;
    double swerve_squared_ = 0;
};

}  // namespace tickwire
