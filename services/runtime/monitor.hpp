#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tickwire {

class MetricsPage;

/// A part of the process that operators watch.
class Monitored {
public:
    virtual ~Monitored() = default;

    /// Why no new clients should be sent here, if that is so.
    [[nodiscard]] virtual std::optional<std::string> why_unready() const { return std::nullopt; }
    virtual void report(MetricsPage& page) const = 0;
};

/// Speaks for all the parts of a process.
class Monitor {
public:
    struct Readiness {
        bool is_ready = false;
        /// Such as {"ready":false,"reasons":["the server is stopping"]}.
        std::string json;
    };

    /// The part must live for as long as the monitor is asked anything.
    void watch(const Monitored& part) { parts_.push_back(&part); }

    [[nodiscard]] Readiness readiness() const;
    /// In Prometheus's text format.
    [[nodiscard]] std::string metrics() const;

private:
    std::vector<const Monitored*> parts_;
};

}  // namespace tickwire
