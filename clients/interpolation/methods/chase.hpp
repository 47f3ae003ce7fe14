#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

// `lerp` and `queue`: the first is the second with room for one state. The chase is solved exactly and not
// stepped. Its track holds, as of the last arrival, how many samples waited and the offset from the oldest.

namespace tickwire {

[[nodiscard]] constexpr bool is_chase(Method method) {
    return method == Method::lerp || method == Method::queue;
}

/// Sets the smoothed properties of `drawn` to where the chase has got to. Returns how many samples still
/// wait.
int chase(Record& drawn, const Sample& newest, const Moment& moment);

/// Puts the sample that has just arrived after `previous` in the queue. `drawn` is a record to work in.
void enqueue(Record& drawn, const Sample& previous, const Moment& before);

}  // namespace tickwire
