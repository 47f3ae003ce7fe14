#include "clients/interpolation/correction.hpp"

namespace tickwire {

Vec3 Correction::at(double since_arrival) const {
    if (frames_left(since_arrival) <= 0) return {};
    const double left = frames_left(since_arrival) / duration;
    if (!velocity) return offset * left;
    return (offset * (3 - 2 * left) + *velocity * (duration * (1 - left))) * (left * left);
}

Correction drain(Vec3 offset, double typical_speed, const Smoothing& smoothing, Rates rates) {
    const double distance = length(offset);
    const double speed = smoothing.drain * typical_speed;
    const double longest = rates.frames_in(smoothing.blend);
    return {.offset = offset, .duration = distance < speed * longest ? distance / speed : longest};
}

}  // namespace tickwire
