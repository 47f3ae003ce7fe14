#pragma once

#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// The answer to one scrape. The cores keep plain counts, which are copied here only when someone asks.
/// Each name gets the prefix `tickwire_`.
class MetricsPage {
public:
    void gauge(std::string_view name, std::string_view help, std::uint64_t value);
    void counter(std::string_view name, std::string_view help, std::uint64_t value);
    /// One series for each value of the label. The values must come from a small fixed set.
    void counters(std::string_view name, std::string_view help, const std::string& label,
                  const std::map<std::string, std::uint64_t>& values);
    void histogram(std::string_view name, std::string_view help, const prometheus::Histogram& histogram);

    /// In Prometheus's text format.
    [[nodiscard]] std::string text() const;

private:
    std::vector<prometheus::ClientMetric>& add_family(std::string_view name, std::string_view help,
                                                      prometheus::MetricType type);

    std::vector<prometheus::MetricFamily> families_;
};

}  // namespace tickwire
