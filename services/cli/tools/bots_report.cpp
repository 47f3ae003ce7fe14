#include "services/cli/tools/bots_report.hpp"

#include "services/cli/tools/format.hpp"
#include "services/runtime/text.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <map>

namespace tickwire {
namespace {

std::map<std::string, std::size_t> refusals_by_reason(const SwarmReport& report) {
    std::map<std::string, std::size_t> counts;
    for (const Closure& refusal : report.refusals) ++counts[printable(describe(refusal))];
    return counts;
}

double per_bot_second(std::uint64_t total, const SwarmReport& report) {
    return report.played > Duration{} ? static_cast<double>(total) / to_seconds(report.played) : 0;
}

double to_ms(Duration duration) {
    return std::chrono::duration<double, std::milli>{duration}.count();
}

/// Boost.JSON writes every fraction with an exponent, as in 1.827E2.
std::string serialize_plainly(const boost::json::object& object) {
    std::string text;
    for (const auto& [key, value] : object) {
        text += (text.empty() ? "" : ",") + boost::json::serialize(key) + ':';
        text += value.is_double() ? fixed(value.get_double(), 1) : boost::json::serialize(value);
    }
    return '{' + text + '}';
}

std::string row(std::string label, const std::string& value) {
    label.resize(13, ' ');
    return label + value + '\n';
}

std::string traffic_text(std::uint64_t bytes, const SwarmReport& report) {
    return std::to_string(bytes) + " bytes, " + fixed(per_bot_second(bytes, report), 0) +
           " per bot per second";
}

}  // namespace

std::string progress_text(const SwarmReport& report, std::size_t count) {
    return fixed(to_seconds(report.elapsed), 0) + " s: " + std::to_string(report.playing) + '/' +
           std::to_string(count) + " playing, round trip " + fixed(to_ms(report.round_trip_median), 1) +
           " ms, " + std::to_string(report.snapshots) + " snapshots, " + std::to_string(report.corrections) +
           " corrections, " + std::to_string(report.disconnects) + " disconnects";
}

std::string report_text(const SwarmReport& report, std::size_t count) {
    std::string text = row("connected", std::to_string(report.connected) + " of " + std::to_string(count) +
                                            " bots, for " + fixed(to_seconds(report.elapsed), 1) + " s");
    for (const auto& [reason, bots] : refusals_by_reason(report)) {
        text += row("refused", std::to_string(bots) + ": " + reason);
    }
    text += row("disconnects",
                std::to_string(report.disconnects) + ", " + std::to_string(report.resumes) + " resumed");
    if (report.seats_changed > 0) text += row("new seats", std::to_string(report.seats_changed));
    if (report.rollbacks > 0) {
        text += row("rollbacks", std::to_string(report.rollbacks) + ", of at most " +
                                     fixed(to_ms(report.most_rolled_back), 0) + " ms");
    }
    if (report.restarts > 0) text += row("restarts", std::to_string(report.restarts));
    text +=
        row("snapshots", std::to_string(report.snapshots) + ", " + std::to_string(report.snapshots_skipped) +
                             " skipped, at most " + fixed(to_ms(report.longest_pause), 0) + " ms apart");
    text += row("corrections", std::to_string(report.corrections));
    text += row("round trip", fixed(to_ms(report.round_trip_median), 1) + " ms median, " +
                                  fixed(to_ms(report.round_trip_p99), 1) + " ms p99");
    text += row("received", traffic_text(report.bytes_received, report));
    text += row("sent", traffic_text(report.bytes_sent, report));
    return text + row("frames", fixed(per_bot_second(report.frames, report), 1) + " per bot per second");
}

std::string report_json(const SwarmReport& report) {
    boost::json::object refusals;
    for (const auto& [reason, bots] : refusals_by_reason(report)) refusals[reason] = bots;
    const auto rate = [&report](std::uint64_t total) { return std::llround(per_bot_second(total, report)); };
    const boost::json::object json{
        {"connected", report.connected},
        {"disconnects", report.disconnects},
        {"snapshots", report.snapshots},
        {"corrections", report.corrections},
        {"resumes", report.resumes},
        {"rollbacks", report.rollbacks},
        {"restarts", report.restarts},
        {"seats_changed", report.seats_changed},
        {"longest_pause_ms", to_ms(report.longest_pause)},
        {"most_rolled_back_ms", to_ms(report.most_rolled_back)},
        {"refusals", refusals},
        {"snapshots_skipped", report.snapshots_skipped},
        {"round_trip_median_ms", to_ms(report.round_trip_median)},
        {"round_trip_p99_ms", to_ms(report.round_trip_p99)},
        {"bytes_received", report.bytes_received},
        {"bytes_sent", report.bytes_sent},
        {"bytes_received_per_bot_second", rate(report.bytes_received)},
        {"bytes_sent_per_bot_second", rate(report.bytes_sent)},
        {"frames_per_bot_second", rate(report.frames)},
        {"elapsed_ms", std::llround(to_ms(report.elapsed))},
    };
    return serialize_plainly(json) + '\n';
}

std::string most_common_refusal(const SwarmReport& report) {
    const auto counts = refusals_by_reason(report);
    const auto most_common =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    return most_common == counts.end() ? "stopped before the server answered" : most_common->first;
}

}  // namespace tickwire
