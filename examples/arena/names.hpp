#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace arena {

/// In Unicode code points.
inline constexpr std::size_t max_name_length = 16;

/// Drops invalid UTF-8 and control characters, trims, and shortens. Empty if nothing of it could be seen.
[[nodiscard]] std::string clean_name(std::string_view text);

/// Puts a number after a clean name if it looks like one that is taken: "Ann 2".
[[nodiscard]] std::string distinct_name(const std::string& wanted, std::span<const std::string> taken);

}  // namespace arena
