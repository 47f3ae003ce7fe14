#pragma once

#include <tickwire/schema.hpp>

#include <string>
#include <string_view>

namespace tickwire {

/// A module that exports the game's interface, for `connect<G>`. The schema must have passed `check`.
[[nodiscard]] std::string typescript_definitions(std::string_view game, const Schema& schema);

}  // namespace tickwire
