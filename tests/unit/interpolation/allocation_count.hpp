#pragma once

#include <cstddef>

namespace tickwire {

/// How often this program has called operator new.
[[nodiscard]] std::size_t allocation_count();

}  // namespace tickwire
