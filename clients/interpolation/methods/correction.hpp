#pragma once

#include <tickwire/math.hpp>

#include <optional>

namespace tickwire {

/// How far a property was drawn from its path when a state changed that path. It drains away, so that the
/// picture does not jump. Spans of time are in frames.
struct Correction {
    Vec3 offset;
    /// If it has one, it follows a cubic that starts at this velocity and lands at rest. Otherwise it drains
    /// at a constant speed.
    std::optional<Vec3> velocity;
    double duration = 0;
    /// At the last arrival.
    double age = 0;

    [[nodiscard]] double frames_left(double since_arrival) const { return duration - age - since_arrival; }

    /// What is left of the offset.
    [[nodiscard]] Vec3 at(double since_arrival) const {
        if (frames_left(since_arrival) <= 0) return {};
        const double left = frames_left(since_arrival) / duration;
        if (!velocity) return offset * left;
        return (offset * (3 - 2 * left) + *velocity * (duration * (1 - left))) * (left * left);
    }
};

/// Over half has drained after `frames`, and the rest ever more slowly, so a small error never shows as
/// speed.
[[nodiscard]] Correction drain(Vec3 offset, double frames);

}  // namespace tickwire
