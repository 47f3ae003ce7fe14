#pragma once

#include "services/runtime/metrics.hpp"

#include <tickwire/time.hpp>

#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace tickwire {

/// A part of the process that has readiness and metrics. Its methods are called only on its own event loop.
class Monitored {
public:
    virtual ~Monitored() = default;

    /// Why no new clients should be sent here. Empty when ready.
    [[nodiscard]] virtual std::optional<std::string> why_unready() const { return std::nullopt; }
    virtual void report(MetricsPage& page) const = 0;
};

/// The health, readiness and metrics of the whole process, from the latest report of each event loop. It is
/// thread-safe and never waits for a loop, so it still answers when a loop is stuck.
class Monitor {
public:
    /// A loop that has not reported for this long is stuck.
    static constexpr Duration stuck_after = std::chrono::seconds{5};

    struct Report {
        TimePoint time;
        std::vector<std::string> why_unready;
        MetricsPage metrics;
    };

    struct ProbeResult {
        bool is_ok = false;
        /// Such as {"ready":false,"reasons":["the server is stopping"]}.
        std::string json;
    };

    /// Returns the index under which the loop reports. The loop is unready until its first report.
    [[nodiscard]] std::size_t add_loop(TimePoint now);
    void handle_report(std::size_t loop, Report report);
    /// The process is unready from now on.
    void handle_stop();

    [[nodiscard]] ProbeResult health(TimePoint now) const;
    [[nodiscard]] ProbeResult readiness(TimePoint now) const;
    /// Summed over the loops, and followed by the games' own, in Prometheus's text format.
    [[nodiscard]] std::string metrics() const;

private:
    [[nodiscard]] std::optional<std::string> why_stuck(TimePoint now) const;

    mutable std::mutex mutex_;
    std::vector<Report> reports_;
    bool is_stopping_ = false;
};

}  // namespace tickwire
