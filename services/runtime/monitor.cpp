#include "services/runtime/monitor.hpp"

#include "services/runtime/metrics.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace tickwire {

Monitor::Readiness Monitor::readiness() const {
    boost::json::array reasons;
    for (const Monitored* part : parts_) {
        if (const auto reason = part->why_unready()) reasons.emplace_back(*reason);
    }
    const boost::json::object answer{{"ready", reasons.empty()}, {"reasons", reasons}};
    return {.is_ready = reasons.empty(), .json = boost::json::serialize(answer)};
}

std::string Monitor::metrics() const {
    MetricsPage page;
    for (const Monitored* part : parts_) part->report(page);
    return page.text();
}

}  // namespace tickwire
