#include "services/runtime/game_telemetry.hpp"

#include "proto/rules/telemetry/game_log.hpp"
#include "proto/rules/telemetry/game_metrics.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/text.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <array>

namespace tickwire {
namespace {

log::Level server_level(detail::LogLevel level) {
    constexpr std::array levels{log::Level::debug, log::Level::info, log::Level::warning, log::Level::error};
    return levels.at(static_cast<std::size_t>(level));
}

prometheus::ClientMetric to_prometheus(const GameMetric::Declaration& metric,
                                       const std::vector<std::string>& label_values,
                                       const GameMetric::Series& series) {
    // The serializer reads only the member for the family's type.
    prometheus::ClientMetric result{.counter = {series.value}, .gauge = {series.value}};
    for (std::size_t i = 0; i < label_values.size(); ++i)
        result.label.push_back({metric.labels[i], valid_utf8_prefix(label_values[i], SIZE_MAX)});
    result.histogram.sample_sum = series.value;
    for (std::size_t i = 0; i < metric.bounds.size(); ++i) {
        result.histogram.sample_count += series.counts[i];
        result.histogram.bucket.push_back({result.histogram.sample_count, metric.bounds[i]});
    }
    // The serializer adds the bucket +Inf from this count.
    result.histogram.sample_count += series.counts.back();
    return result;
}

prometheus::MetricFamily to_prometheus(const GameMetric& metric) {
    using prometheus::MetricType;
    constexpr std::array types{MetricType::Counter, MetricType::Gauge, MetricType::Histogram};
    const GameMetric::Declaration& declaration = metric.declaration;
    // The serializer escapes labels, but not the help.
    prometheus::MetricFamily family{
        .name = declaration.name,
        .help = boost::replace_all_copy(printable(declaration.help), "\\", "\\\\"),
        .type = types.at(static_cast<std::size_t>(declaration.type))};
    for (const auto& [label_values, series] : metric.series)
        family.metric.push_back(to_prometheus(declaration, label_values, series));
    return family;
}

}  // namespace

void capture_game_log() {
    static constexpr GameLogSink sink{
        [](detail::LogLevel level) { return log::is_wanted(server_level(level)); },
        [](detail::LogLevel level, std::string_view line) { log::write(server_level(level), line); }};
    set_game_log_sink(sink);
}

void add_game_metrics(MetricsPage& page) {
    for (const GameMetric& metric : collect_game_metrics()) page.add(to_prometheus(metric));
}

}  // namespace tickwire
