#pragma once

#include "services/free/json.hpp"

#include <tickwire/schema.hpp>

#include <cstddef>
#include <vector>

// The properties of a schema file. Each mistake throws, as `json::Node` does.

namespace tickwire::free_game {

/// The range of a bound, a speed or a radius.
inline constexpr double largest = 1e15;
inline constexpr double smallest = 1e-9;

/// An object's members, each of which must have a valid name.
[[nodiscard]] std::vector<json::Node> named_members(const json::Node& node, std::size_t most);

/// The node's key is the property's name. `depth` counts the structs, lists and maps around it.
[[nodiscard]] Property read_property(const json::Node& node, std::size_t depth = 0);

}  // namespace tickwire::free_game
