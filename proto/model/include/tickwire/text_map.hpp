#pragma once

#include <map>
#include <string>

namespace tickwire {

/// Strings, looked up by name.
struct TextMap : std::map<std::string, std::string> {
    using map::map;

    [[nodiscard]] std::string value_or(const std::string& name, const std::string& fallback) const {
        const auto found = find(name);
        return found == end() ? fallback : found->second;
    }
};

}  // namespace tickwire
