#pragma once

#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// The metrics at one moment, copied from the cores' plain counts. Each name gets the prefix `tickwire_`.
class MetricsPage {
public:
    using Labels = std::map<std::string, std::string>;

    void gauge(std::string_view name, std::string_view help, std::uint64_t value);
    /// A gauge of 1 or 0. When pages are added, it is 1 only if it is 1 on every page.
    void condition(std::string_view name, std::string_view help, bool holds);
    void counter(std::string_view name, std::string_view help, std::uint64_t value);
    /// One series for each value of the label, or each set of labels. The values must come from a small fixed
    /// set.
    void counters(std::string_view name, std::string_view help, const std::string& label,
                  const std::map<std::string, std::uint64_t>& values);
    void counters(std::string_view name, std::string_view help,
                  const std::map<Labels, std::uint64_t>& values);
    void histogram(std::string_view name, std::string_view help, const prometheus::Histogram& histogram);

    /// Sums the series that both pages have, and copies the other page's remaining series.
    void add(const MetricsPage& other);

    /// Adds a family under its own name, with no prefix. Series that have equal labels are summed.
    void add(const prometheus::MetricFamily& family);

    /// In Prometheus's text format.
    [[nodiscard]] std::string text() const;

private:
    std::vector<prometheus::ClientMetric>& add_family(std::string_view name, std::string_view help,
                                                      prometheus::MetricType type);

    std::vector<prometheus::MetricFamily> families_;
    std::set<std::string> conditions_;
};

}  // namespace tickwire
