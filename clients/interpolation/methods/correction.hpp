#pragma once

#include <tickwire/math.hpp>

#include <optional>

namespace tickwire {

/// The gap between a property's drawn value and its path, left when an arriving state changed the path. The
/// gap shrinks to zero over time, so that the entity does not jump. Times are in frames.
struct Correction {
    Vec3 offset;
    /// If set, the offset follows a cubic that starts at this velocity and ends at rest. Otherwise the offset
    /// shrinks at a constant speed.
    std::optional<Vec3> velocity;
    double duration = 0;
    /// The correction's age at the last arrival.
    double age = 0;

    [[nodiscard]] double frames_left(double since_arrival) const { return duration - age - since_arrival; }

    /// The remaining offset.
    [[nodiscard]] Vec3 at(double since_arrival) const {
        if (frames_left(since_arrival) <= 0) return {};
        const double left = frames_left(since_arrival) / duration;
        if (!velocity) return offset * left;
        return (offset * (3 - 2 * left) + *velocity * (duration * (1 - left))) * (left * left);
    }
};

/// A correction that loses over half of `offset` within `frames`, and the rest more and more slowly, so that
/// a small error causes no visible change of speed.
[[nodiscard]] Correction decaying_correction(Vec3 offset, double frames);

}  // namespace tickwire
