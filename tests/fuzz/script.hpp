#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tickwire::fuzz {

/// What one end of a connection does. It is stored as protobuf, so that the mutator sees into its messages.
struct Script {
    /// The connection breaks, and another is opened.
    struct Reconnect {};
    /// A message, a wait, or that.
    using Step = std::variant<std::string, Duration, Reconnect>;

    /// Picks among a target's games and settings.
    std::uint64_t variant = 0;
    std::vector<Step> steps;
};

/// Any bytes are a script, of at most 64 steps that each wait for less than a second.
[[nodiscard]] Script read_script(std::string_view bytes);
[[nodiscard]] std::string write_script(const Script& script);

}  // namespace tickwire::fuzz
