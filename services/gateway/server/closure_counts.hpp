#pragma once

#include "services/gateway/stats.hpp"
#include "services/runtime/metrics.hpp"

#include <map>

namespace tickwire {

/// Labels each count with its code and that code's name. Every code that a gateway sends has a series from
/// the start, since Prometheus sees no increase in a series that first appears above zero.
[[nodiscard]] std::map<MetricsPage::Labels, std::uint64_t> by_reason(const ClosureCounts& counts);

}  // namespace tickwire
