#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

// The methods `lerp` and `queue`; `lerp` is a queue of length one. The chase is solved in closed form, not
// stepped. Its track stores two things as of the last arrival: how many samples were waiting, and the drawn
// offset from the oldest of them.

namespace tickwire {

[[nodiscard]] constexpr bool is_chase(Method method) {
    return method == Method::lerp || method == Method::queue;
}

/// Sets the smoothed properties of `drawn` to the chase's current values. Returns how many samples are still
/// waiting.
int chase(Record& drawn, const Sample& newest, const DrawContext& context);

/// Queues the sample that has just arrived after `previous`. `drawn` is scratch space.
void enqueue(Record& drawn, const Sample& previous, const DrawContext& before);

}  // namespace tickwire
