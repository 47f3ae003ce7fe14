#pragma once

#include <exception>
#include <optional>
#include <string>

namespace tickwire {

/// Runs an action that calls a game's code. Returns the message of the exception, if it throws.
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
