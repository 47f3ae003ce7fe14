#pragma once

#include <tickwire/schema.hpp>

#include <string>
#include <string_view>

namespace tickwire {

/// One static class with the game's kinds, fields, enums and structs, in C# 7. The schema must have passed
/// `check`.
[[nodiscard]] std::string csharp_definitions(std::string_view game, const Schema& schema);

}  // namespace tickwire
