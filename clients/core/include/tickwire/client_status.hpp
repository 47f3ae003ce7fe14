#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/room_info.hpp>
#include <tickwire/smoothing.hpp>

#include <cstdint>

namespace tickwire {

enum class ConnectionState { connecting, joined, closed };

/// Its round trip is smoothed, and zero until it has been measured.
struct ClientStats : SmoothingStats {
    std::uint64_t snapshots = 0;
    /// Left out by the server, because this client had fallen behind.
    std::uint64_t snapshots_skipped = 0;
    /// How often a snapshot could not be decoded and a keyframe was asked for.
    std::uint64_t keyframes_requested = 0;
};

}  // namespace tickwire
