#pragma once

#include <tickwire/closure.hpp>

#include <string>

namespace tickwire {

/// With so many decimals, and a point in any locale.
[[nodiscard]] std::string fixed(double value, int decimals);

/// The reason, with the close code if one was sent.
[[nodiscard]] std::string describe(const Closure& closure);

}  // namespace tickwire
