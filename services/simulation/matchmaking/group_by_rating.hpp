#pragma once

#include <tickwire/queue.hpp>

#include <algorithm>

namespace tickwire {

[[nodiscard]] inline double gap_after(const QueueDefinition& queue, Duration waited) {
    return std::min(queue.gap + queue.gap_per_second * to_seconds(waited), queue.max_gap);
}

/// The default grouping rule. Each ticket in turn, the longest waiting first, fills the teams with the
/// tickets whose ratings are nearest to its own and within its gap. The teams are then evened out.
[[nodiscard]] std::vector<Lineup> group_by_rating(const QueueDefinition& queue,
                                                  std::span<const Ticket> tickets);

}  // namespace tickwire
