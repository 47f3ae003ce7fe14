#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tickwire {

/// As many whole characters as fit in `max_bytes`, with a question mark for each byte that is not UTF-8.
[[nodiscard]] std::string valid_utf8_prefix(std::string_view text, std::size_t max_bytes);

/// Writes control characters and bytes that are not UTF-8 as \xNN, so that the text can neither forge a log
/// line nor send commands to a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace tickwire
