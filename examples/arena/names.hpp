#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace arena {

/// In Unicode code points.
inline constexpr std::size_t max_name_length = 16;

/// Drops invalid UTF-8 and control characters, trims spaces, and shortens. The result may be empty.
[[nodiscard]] std::string clean_name(std::string_view text);

}  // namespace arena
