#include "services/runtime/metrics.hpp"

#include <prometheus/text_serializer.h>

#include <sstream>

namespace tickwire {

using prometheus::MetricType;

void MetricsPage::gauge(std::string_view name, std::string_view help, std::uint64_t value) {
    add_family(name, help, MetricType::Gauge).push_back({.gauge = {static_cast<double>(value)}});
}

void MetricsPage::counter(std::string_view name, std::string_view help, std::uint64_t value) {
    add_family(name, help, MetricType::Counter).push_back({.counter = {static_cast<double>(value)}});
}

void MetricsPage::counters(std::string_view name, std::string_view help, const std::string& label,
                           const std::map<std::string, std::uint64_t>& values) {
    auto& series = add_family(name, help, MetricType::Counter);
    for (const auto& [key, value] : values) {
        series.push_back({.label = {{label, key}}, .counter = {static_cast<double>(value)}});
    }
}

void MetricsPage::histogram(std::string_view name, std::string_view help,
                            const prometheus::Histogram& histogram) {
    add_family(name, help, MetricType::Histogram).push_back(histogram.Collect());
}

std::string MetricsPage::text() const {
    std::ostringstream text;
    prometheus::TextSerializer{}.Serialize(text, families_);
    return std::move(text).str();
}

std::vector<prometheus::ClientMetric>& MetricsPage::add_family(std::string_view name, std::string_view help,
                                                               MetricType type) {
    families_.push_back({.name = "tickwire_" + std::string{name}, .help = std::string{help}, .type = type});
    return families_.back().metric;
}

}  // namespace tickwire
