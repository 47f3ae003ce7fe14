#pragma once

#include <tickwire/closure.hpp>

#include <string>

namespace tickwire {

/// With this many decimals, and a decimal point in every locale.
[[nodiscard]] std::string fixed(double value, int decimals);

/// The reason, with the close code if one was sent.
[[nodiscard]] std::string describe(const Closure& closure);

}  // namespace tickwire
