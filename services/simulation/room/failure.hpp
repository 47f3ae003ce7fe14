#pragma once

#include <exception>
#include <optional>
#include <string>

namespace tickwire {

/// Runs something that calls a game's code, and says what it threw.
[[nodiscard]] std::optional<std::string> failure_of(const auto& action) {
    try {
        action();
        return std::nullopt;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "it threw something that is no std::exception";
    }
}

}  // namespace tickwire
