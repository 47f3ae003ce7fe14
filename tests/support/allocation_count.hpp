#pragma once

#include <cstddef>

namespace tickwire {

/// How often this program has called operator new.
[[nodiscard]] std::size_t allocation_count();

/// How many of those blocks have yet to be freed.
[[nodiscard]] std::size_t live_allocations();

/// What an interpolator's count may vary by while it does not grow: a few states, each of several blocks.
inline constexpr std::size_t spare_allocations = 32;

}  // namespace tickwire
