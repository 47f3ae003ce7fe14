#include "services/runtime/monitor.hpp"

#include "services/runtime/game_telemetry.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <set>

namespace tickwire {

std::size_t Monitor::add_loop(TimePoint now) {
    const std::scoped_lock lock{mutex_};
    reports_.push_back({.time = now, .why_unready = {"the server is starting"}});
    return reports_.size() - 1;
}

void Monitor::handle_report(std::size_t loop, Report report) {
    const std::scoped_lock lock{mutex_};
    reports_.at(loop) = std::move(report);
}

void Monitor::handle_stop() {
    const std::scoped_lock lock{mutex_};
    is_stopping_ = true;
}

Monitor::ProbeResult Monitor::health(TimePoint now) const {
    const std::scoped_lock lock{mutex_};
    const auto reason = why_stuck(now);
    boost::json::object answer{{"healthy", !reason}};
    if (reason) answer["reasons"].emplace_array().emplace_back(*reason);
    return {.is_ok = !reason, .json = boost::json::serialize(answer)};
}

Monitor::ProbeResult Monitor::readiness(TimePoint now) const {
    const std::scoped_lock lock{mutex_};
    std::set<std::string> reasons;
    for (const Report& report : reports_)
        reasons.insert(report.why_unready.begin(), report.why_unready.end());
    if (const auto reason = why_stuck(now)) reasons.insert(*reason);
    if (is_stopping_) reasons.insert("the server is stopping");

    const boost::json::object answer{{"ready", reasons.empty()},
                                     {"reasons", boost::json::array(reasons.begin(), reasons.end())}};
    return {.is_ok = reasons.empty(), .json = boost::json::serialize(answer)};
}

std::string Monitor::metrics() const {
    MetricsPage page;
    {
        const std::scoped_lock lock{mutex_};
        for (const Report& report : reports_) page.add(report.metrics);
    }
    add_game_metrics(page);
    return page.text();
}

std::optional<std::string> Monitor::why_stuck(TimePoint now) const {
    for (const Report& report : reports_) {
        if (now - report.time < stuck_after) continue;
        const auto silence = std::chrono::floor<std::chrono::seconds>(now - report.time);
        return "an event loop has been stuck for " + std::to_string(silence.count()) + " s";
    }
    return std::nullopt;
}

}  // namespace tickwire
