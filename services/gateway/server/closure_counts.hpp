#pragma once

#include "services/runtime/metrics.hpp"

#include <tickwire/closure.hpp>

#include <map>

namespace tickwire {

using ClosureCounts = std::map<CloseCode, std::uint64_t>;

/// Labels each count with its code and that code's name. Every code that a gateway sends has a series from
/// the start, since Prometheus sees no increase in one that is born above zero.
[[nodiscard]] std::map<MetricsPage::Labels, std::uint64_t> by_reason(const ClosureCounts& counts);

}  // namespace tickwire
