#pragma once

#include "clients/native/swarm.hpp"

#include <string>

namespace tickwire {

/// One line, with no line end. `count` is how many bots were asked for.
[[nodiscard]] std::string progress_text(const SwarmReport& report, std::size_t count);

[[nodiscard]] std::string report_text(const SwarmReport& report, std::size_t count);
[[nodiscard]] std::string report_json(const SwarmReport& report);

[[nodiscard]] std::string most_common_refusal(const SwarmReport& report);

}  // namespace tickwire
