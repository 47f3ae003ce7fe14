#pragma once

#include "services/runtime/metrics.hpp"

/// Joins what games log and count to the server's own.
namespace tickwire {

/// From now on, games' lines go through the server's log.
void capture_game_log();

void add_game_metrics(MetricsPage& page);

}  // namespace tickwire
