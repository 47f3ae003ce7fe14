#pragma once

#include "services/cli/server/server_options.hpp"

#include <functional>

namespace tickwire {

/// A flag that sets one limit to a whole number.
struct LimitFlag {
    std::string name;
    std::string description;
    std::size_t least = 1;
    std::size_t most = 0;
    std::size_t by_default = 0;
    std::function<void(std::size_t)> set;
};

/// Those that concern the options' role. They write to the options, which must outlive them.
[[nodiscard]] std::vector<LimitFlag> limit_flags(ServerOptions& options);

}  // namespace tickwire
