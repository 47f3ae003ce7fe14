#pragma once

#include <tickwire/error.hpp>
#include <tickwire/time.hpp>

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace tickwire {

/// A recording of packet delays, played in a loop.
class DelayTrace {
public:
    struct Packet {
        Duration sent{};
        /// Nothing if the packet was lost.
        std::optional<Duration> delay;

        friend bool operator==(const Packet&, const Packet&) = default;
    };

    /// The packets are in order of sending, from zero, and at least one arrived.
    explicit DelayTrace(std::vector<Packet> packets);

    /// The delay of a message sent at `time`, which is zero or more. Includes TCP's retransmissions.
    [[nodiscard]] Duration delay_at(Duration time) const;

    friend bool operator==(const DelayTrace&, const DelayTrace&) = default;

private:
    std::vector<Packet> packets_;
    Duration period_{};
    Duration median_{};
};

/// Reads a table with the columns `send_ms` and `delay_ms`, as people and spreadsheets save it.
[[nodiscard]] std::variant<DelayTrace, Error> read_trace(std::string_view text);

}  // namespace tickwire
