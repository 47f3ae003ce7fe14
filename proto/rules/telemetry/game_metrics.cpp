#include "proto/rules/telemetry/game_metrics.hpp"

#include "proto/rules/telemetry/mute.hpp"

#include <tickwire/error.hpp>
#include <tickwire/metrics.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>
#include <set>

namespace tickwire {
namespace {

using Declaration = GameMetric::Declaration;
using LabelValues = std::vector<std::string>;
using Series = GameMetric::Series;

void require(bool holds, const Declaration& metric, std::string_view rule) {
    if (!holds) misuse("the metric '" + metric.name + "' " + std::string{rule});
}

bool is_prometheus_name(std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return !name.empty() && name.find_first_not_of(allowed) == std::string_view::npos &&
           name.find_first_of("0123456789") != 0 && !name.starts_with("__");
}

void check_declaration(const Declaration& metric) {
    const auto& [type, name, help, labels, bounds] = metric;
    require(is_prometheus_name(name), metric,
            "needs a name of letters, digits and underscores, which begins with neither a digit nor __");
    require(!name.starts_with("tickwire_"), metric, "begins with tickwire_, which is for the server's own");
    require(labels.size() <= GameMetric::max_labels, metric,
            "has more than " + std::to_string(GameMetric::max_labels) + " labels");
    for (const std::string& label : labels) {
        require(is_prometheus_name(label) && label != "le" && label != "quantile", metric,
                "has the label '" + label + "', which Prometheus does not allow");
        require(std::ranges::count(labels, label) == 1, metric, "has the label '" + label + "' twice");
    }
    if (type != GameMetric::Type::histogram) return;
    require(!bounds.empty() && bounds.size() <= GameMetric::max_bounds &&
                std::ranges::all_of(bounds, [](double bound) { return std::isfinite(bound); }) &&
                std::ranges::adjacent_find(bounds, std::greater_equal{}) == bounds.end(),
            metric, "needs 1 to " + std::to_string(GameMetric::max_bounds) + " finite, ascending bounds");
}

/// The names that a metric takes up in /metrics.
std::vector<std::string> exposed_names(const Declaration& metric) {
    if (metric.type != GameMetric::Type::histogram) return {metric.name};
    return {metric.name, metric.name + "_bucket", metric.name + "_sum", metric.name + "_count"};
}

}  // namespace

class detail::Metric {
public:
    explicit Metric(Declaration declaration) : state_{std::move(declaration)} {
        // So that it shows as 0 before its first use.
        if (state_.declaration.labels.empty()) state_.series.emplace(LabelValues{}, blank());
    }

    [[nodiscard]] const Declaration& declaration() const { return state_.declaration; }

    /// `number` is what the caller brings, to be checked.
    void update(double number, LabelValues values, const auto& change) {
        require(std::isfinite(number), declaration(), "was given a number that is not finite");
        fit(values);
        if (TelemetryMute::is_on()) return;
        const std::scoped_lock lock{mutex_};
        if (state_.series.size() >= GameMetric::max_series && !state_.series.contains(values))
            std::ranges::fill(values, "other");
        auto series = state_.series.find(values);
        if (series == state_.series.end()) series = state_.series.emplace(values, blank()).first;
        change(series->second);
    }

    [[nodiscard]] Series read(LabelValues values) const {
        fit(values);
        const std::scoped_lock lock{mutex_};
        const auto series = state_.series.find(values);
        return series == state_.series.end() ? blank() : series->second;
    }

    [[nodiscard]] GameMetric copy() const {
        const std::scoped_lock lock{mutex_};
        return state_;
    }

private:
    [[nodiscard]] Series blank() const {
        return {.counts = std::vector<std::uint64_t>(declaration().bounds.size() + 1)};
    }

    void fit(LabelValues& values) const {
        require(values.size() == declaration().labels.size(), declaration(),
                "needs one value for each of its labels");
        for (std::string& value : values) value.resize(std::min(value.size(), GameMetric::max_label_bytes));
    }

    mutable std::mutex mutex_;
    GameMetric state_;
};

namespace {

class MetricRegistry {
public:
    /// Never destroyed, so that a handle also works in a global's destructor.
    static MetricRegistry& of_process() {
        static auto* const registry = new MetricRegistry;
        return *registry;
    }

    detail::Metric& declare(const Declaration& metric) {
        const std::scoped_lock lock{mutex_};
        if (const auto known = metrics_.find(metric.name); known != metrics_.end()) {
            require(known->second.declaration() == metric, metric, "was declared differently before");
            return known->second;
        }
        check_declaration(metric);
        require(metrics_.size() < GameMetric::max_metrics, metric,
                "is beyond the limit of " + std::to_string(GameMetric::max_metrics) + " metrics");
        const std::vector<std::string> names = exposed_names(metric);
        for (const std::string& name : names)
            require(!taken_names_.contains(name), metric, "clashes with another over the name " + name);
        taken_names_.insert(names.begin(), names.end());
        return metrics_.try_emplace(metric.name, metric).first->second;
    }

    [[nodiscard]] std::vector<GameMetric> collect() const {
        const std::scoped_lock lock{mutex_};
        std::vector<GameMetric> copies;
        for (const auto& [name, metric] : metrics_) copies.push_back(metric.copy());
        return copies;
    }

private:
    mutable std::mutex mutex_;
    std::map<std::string, detail::Metric> metrics_;
    std::set<std::string> taken_names_;
};

detail::Metric* declare(const Declaration& metric) {
    return &MetricRegistry::of_process().declare(metric);
}

}  // namespace

std::vector<GameMetric> collect_game_metrics() {
    return MetricRegistry::of_process().collect();
}

Counter::Counter(std::string name, std::string help, std::vector<std::string> labels)
    : metric_(declare({GameMetric::Type::counter, std::move(name), std::move(help), std::move(labels)})) {}

void Counter::add(double amount, LabelValues label_values) const {
    require(!(amount < 0), metric_->declaration(), "is a counter, and cannot go down");
    metric_->update(amount, std::move(label_values), [&](Series& series) { series.value += amount; });
}

double Counter::value(LabelValues label_values) const {
    return metric_->read(std::move(label_values)).value;
}

Gauge::Gauge(std::string name, std::string help, std::vector<std::string> labels)
    : metric_(declare({GameMetric::Type::gauge, std::move(name), std::move(help), std::move(labels)})) {}

void Gauge::set(double value, LabelValues label_values) const {
    metric_->update(value, std::move(label_values), [&](Series& series) { series.value = value; });
}

void Gauge::add(double amount, LabelValues label_values) const {
    metric_->update(amount, std::move(label_values), [&](Series& series) { series.value += amount; });
}

double Gauge::value(LabelValues label_values) const {
    return metric_->read(std::move(label_values)).value;
}

Histogram::Histogram(std::string name, std::string help, std::vector<double> bounds,
                     std::vector<std::string> labels)
    : metric_(declare({GameMetric::Type::histogram, std::move(name), std::move(help), std::move(labels),
                       std::move(bounds)})) {}

void Histogram::observe(double value, LabelValues label_values) const {
    const std::vector<double>& bounds = metric_->declaration().bounds;
    const auto bucket = static_cast<std::size_t>(std::ranges::lower_bound(bounds, value) - bounds.begin());
    metric_->update(value, std::move(label_values), [&](Series& series) {
        series.value += value;
        ++series.counts[bucket];
    });
}

std::uint64_t Histogram::count(LabelValues label_values) const {
    const Series series = metric_->read(std::move(label_values));
    return std::reduce(series.counts.begin(), series.counts.end());
}

double Histogram::sum(LabelValues label_values) const {
    return metric_->read(std::move(label_values)).value;
}

}  // namespace tickwire
