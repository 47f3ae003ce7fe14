#include "clients/interpolation/methods/correction.hpp"

namespace tickwire {

Correction decaying_correction(Vec3 offset, double frames) {
    if (frames <= 0) return {};
    // The cubic is offset * (1 - t / duration)³, which resembles an exponential decay but reaches zero.
    const double duration = 4 * frames;
    return {.offset = offset, .velocity = offset * (-3 / duration), .duration = duration};
}

}  // namespace tickwire
