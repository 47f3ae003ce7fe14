#pragma once

#include <tickwire/error.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace tickwire {

/// A simulated network for testing a game, added to the real network in both directions. The delays below add
/// up, and messages stay in order as over TCP. The default adds no delay.
struct NetworkConditions {
    /// One way, up to 5 s.
    Duration latency{};
    /// Each message's delay varies uniformly by up to this much either way, but is never negative. Up to 5 s.
    Duration jitter{};
    /// How long a stall blocks all messages, which then arrive together. Up to a minute.
    Duration stall{};
    /// The mean time from the start of one stall to the next: at least `stall`, and up to an hour.
    Duration stall_every = std::chrono::seconds{10};
    /// A recording as CSV text, up to 16 MiB, with the columns `send_ms` and `delay_ms`. An empty delay is a
    /// lost packet, which is retransmitted. The recording starts with the next message, and loops.
    std::optional<std::string> trace;
    /// The same seed gives the same delays, natively and in WebAssembly.
    std::uint64_t seed = 1;
};

/// Names the first setting that is out of range, or the line of the trace that is wrong.
[[nodiscard]] std::optional<Error> check(const NetworkConditions& conditions);

}  // namespace tickwire
