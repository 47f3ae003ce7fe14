#pragma once

#include <tickwire/schema.hpp>

#include <optional>
#include <string>

namespace tickwire {

/// Names the first thing in a schema that a client of the first release cannot be served, such as "a map
/// (property 'bag')". Such a client ignores requests, and smooths a property that is declared stepped.
[[nodiscard]] std::optional<std::string> newer_feature_in(const Schema& schema);

}  // namespace tickwire
