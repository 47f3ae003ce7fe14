#pragma once

#include <tickwire/time.hpp>

#include <cstdint>

namespace tickwire {

inline constexpr std::uint32_t protocol_version = 1;

/// A client acknowledges at the latest when it has received this much time's worth of snapshots.
inline constexpr Duration acknowledgement_interval = std::chrono::milliseconds{200};

/// `Input.seen` counts in this many parts of a frame.
inline constexpr int seen_per_frame = 256;

}  // namespace tickwire
