#include "clients/interpolation/correction.hpp"

namespace tickwire {

Vec3 Correction::at(double since_arrival) const {
    if (frames_left(since_arrival) <= 0) return {};
    const double left = frames_left(since_arrival) / duration;
    if (!velocity) return offset * left;
    return (offset * (3 - 2 * left) + *velocity * (duration * (1 - left))) * (left * left);
}

Correction drain(Vec3 offset, double frames) {
    if (frames <= 0) return {};
    // This cubic is offset * (1 - t / duration)³: much like an exponential decay, but with an end.
    const double duration = 4 * frames;
    return {.offset = offset, .velocity = offset * (-3 / duration), .duration = duration};
}

}  // namespace tickwire
