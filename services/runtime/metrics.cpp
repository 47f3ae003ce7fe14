#include "services/runtime/metrics.hpp"

#include <prometheus/text_serializer.h>

#include <algorithm>
#include <sstream>

namespace tickwire {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;

void add_to(ClientMetric& sum, const ClientMetric& term) {
    sum.counter.value += term.counter.value;
    sum.gauge.value += term.gauge.value;
    sum.histogram.sample_count += term.histogram.sample_count;
    sum.histogram.sample_sum += term.histogram.sample_sum;
    for (std::size_t i = 0; i < sum.histogram.bucket.size(); ++i) {
        sum.histogram.bucket[i].cumulative_count += term.histogram.bucket.at(i).cumulative_count;
    }
}

void keep_least(ClientMetric& least, const ClientMetric& term) {
    least.gauge.value = std::min(least.gauge.value, term.gauge.value);
}

/// Combines each term with the sum that has its key, or else appends it.
template <class Item, class Key, class Combine>
void merge(std::vector<Item>& sums, const std::vector<Item>& terms, Key Item::* key, Combine combine) {
    for (const Item& term : terms) {
        const auto sum = std::ranges::find(sums, term.*key, key);
        sum == sums.end() ? sums.push_back(term) : combine(*sum, term);
    }
}

}  // namespace

void MetricsPage::gauge(std::string_view name, std::string_view help, std::uint64_t value) {
    add_family(name, help, MetricType::Gauge).push_back({.gauge = {static_cast<double>(value)}});
}

void MetricsPage::condition(std::string_view name, std::string_view help, bool holds) {
    gauge(name, help, holds ? 1 : 0);
    conditions_.insert(families_.back().name);
}

void MetricsPage::counter(std::string_view name, std::string_view help, std::uint64_t value) {
    add_family(name, help, MetricType::Counter).push_back({.counter = {static_cast<double>(value)}});
}

void MetricsPage::counters(std::string_view name, std::string_view help, const std::string& label,
                           const std::map<std::string, std::uint64_t>& values) {
    std::map<Labels, std::uint64_t> labelled;
    for (const auto& [text, value] : values) labelled[{{label, text}}] = value;
    counters(name, help, labelled);
}

void MetricsPage::counters(std::string_view name, std::string_view help,
                           const std::map<Labels, std::uint64_t>& values) {
    auto& series = add_family(name, help, MetricType::Counter);
    for (const auto& [labels, value] : values) {
        series.push_back({.counter = {static_cast<double>(value)}});
        for (const auto& [label, text] : labels) series.back().label.push_back({label, text});
    }
}

void MetricsPage::histogram(std::string_view name, std::string_view help,
                            const prometheus::Histogram& histogram) {
    add_family(name, help, MetricType::Histogram).push_back(histogram.Collect());
}

void MetricsPage::add(const MetricsPage& other) {
    conditions_.insert(other.conditions_.begin(), other.conditions_.end());
    merge(families_, other.families_, &MetricFamily::name, [&](MetricFamily& sum, const MetricFamily& term) {
        merge(sum.metric, term.metric, &ClientMetric::label,
              conditions_.contains(sum.name) ? keep_least : add_to);
    });
}

void MetricsPage::add(const MetricFamily& family) {
    families_.push_back({.name = family.name, .help = family.help, .type = family.type});
    merge(families_.back().metric, family.metric, &ClientMetric::label, add_to);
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
