#pragma once

#include "clients/native/swarm.hpp"

#include <string>

namespace tickwire {

/// One line, without its end. `count` is how many bots were asked for.
[[nodiscard]] std::string progress_text(const SwarmReport& report, std::size_t count);

[[nodiscard]] std::string report_text(const SwarmReport& report, std::size_t count);
[[nodiscard]] std::string report_json(const SwarmReport& report);

[[nodiscard]] std::string most_common_refusal(const SwarmReport& report);

}  // namespace tickwire
