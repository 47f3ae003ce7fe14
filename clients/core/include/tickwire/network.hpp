#pragma once

#include <tickwire/error.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace tickwire {

/// A simulated network to test a game with, added to the real one in both directions. Its parts add up, and
/// messages keep their order as over TCP. The default changes nothing.
struct NetworkConditions {
    /// One way, up to 5 s.
    Duration latency{};
    /// Each message takes up to this much more or less, uniformly, though never less than no time. Up to 5 s.
    Duration jitter{};
    /// How long nothing gets through, after which all that waited comes at once. Up to a minute.
    Duration stall{};
    /// The mean time from the start of one stall to the next: at least `stall`, and up to an hour.
    Duration stall_every = std::chrono::seconds{10};
    /// The text of a recording, up to 16 MiB, with the columns `send_ms` and `delay_ms`. An empty delay is a
    /// lost packet, which is sent again. It starts with the next message, and loops.
    std::optional<std::string> trace;
    /// The same seed gives the same delays, natively and in WebAssembly.
    std::uint64_t seed = 1;
};

/// Names the first setting that is out of range, or the line of the trace that is wrong.
[[nodiscard]] std::optional<Error> check(const NetworkConditions& conditions);

}  // namespace tickwire
