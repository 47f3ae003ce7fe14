#include "clients/interpolation/methods/correction.hpp"

namespace tickwire {

Correction drain(Vec3 offset, double frames) {
    if (frames <= 0) return {};
    // This cubic is offset * (1 - t / duration)³: much like an exponential decay, but with an end.
    const double duration = 4 * frames;
    return {.offset = offset, .velocity = offset * (-3 / duration), .duration = duration};
}

}  // namespace tickwire
