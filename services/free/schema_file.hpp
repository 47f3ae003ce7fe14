#pragma once

#include "services/free/rules.hpp"

#include <filesystem>
#include <string_view>

namespace tickwire::free_game {

/// Throws std::runtime_error, with one line that gives the place and the cause.
[[nodiscard]] Rules parse_rules(std::string_view json);

/// Parses a file of at most 1 MiB likewise. Errors begin with the file's name.
[[nodiscard]] Rules read_rules(const std::filesystem::path& file);

/// The schema file of a server that is given none: cursors, and avatars in 3D.
inline constexpr std::string_view default_schema = R"({
  "version": 1,
  "entities": {
    "cursor": {
      "properties": { "position": "vec2", "name": "string", "color": "string" }
    },
    "avatar": {
      "properties": { "position": "vec3", "rotation": "quaternion", "name": "string", "animation": "string" },
      "topSpeed": 50
    }
  },
  "events": {
    "message": { "text": "string" }
  }
})";

}  // namespace tickwire::free_game
