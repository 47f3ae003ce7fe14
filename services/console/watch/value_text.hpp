#pragma once

#include "proto/codec/table.hpp"

#include <string>

namespace tickwire {

/// One of an entity's values as a person reads it, such as `1.5, -2` or `[{name: "key", count: 2}]`. Past
/// `max_bytes` it ends with an ellipsis. A string's bytes are left as they are, even if they are not UTF-8.
[[nodiscard]] std::string value_text(const Kind::Slot& slot, const Row& row, std::size_t max_bytes);

}  // namespace tickwire
