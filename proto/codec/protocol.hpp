#pragma once

#include <tickwire/time.hpp>

#include <cstdint>

namespace tickwire {

inline constexpr std::uint32_t protocol_version = 1;

/// A client must send an ack once its unacknowledged snapshots span this much time.
inline constexpr Duration acknowledgement_interval = std::chrono::milliseconds{200};

/// `Input.seen` is in frames times this number.
inline constexpr int seen_per_frame = 256;

}  // namespace tickwire
