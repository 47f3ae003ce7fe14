#pragma once

#include <tickwire/closure.hpp>

#include <cstddef>
#include <cstdint>
#include <map>

namespace tickwire {

using ClosureCounts = std::map<CloseCode, std::uint64_t>;

struct GatewayStats {
    std::size_t connections = 0;
    /// Rooms in which this gateway has members.
    std::size_t rooms = 0;
    std::uint64_t snapshots_sent = 0;
    /// Not sent, because the client had fallen behind.
    std::uint64_t snapshots_skipped = 0;
    /// Chunks and plain states coded. It does not grow with the number of clients.
    std::uint64_t snapshots_coded = 0;
    std::uint64_t keyframe_requests_ignored = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    /// Connections that the gateway ended.
    ClosureCounts closures;
};

}  // namespace tickwire
