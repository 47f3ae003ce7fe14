#include "clients/core/netsim/simulated_link.hpp"

#include "clients/core/netsim/mix.hpp"
#include "proto/model/setting_range.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tickwire {
namespace {

/// Random streams 0 and 1 give the jitter of the two directions.
constexpr std::uint64_t stall_stream = 2;

std::optional<Error> check_durations(const NetworkConditions& conditions) {
    const std::array settings{
        SettingRange::duration("latency", conditions.latency, 5),
        SettingRange::duration("jitter", conditions.jitter, 5),
        SettingRange::duration("stall", conditions.stall, 60),
        SettingRange::duration("stall_every", conditions.stall_every, 3600),
    };
    if (auto error = check_ranges("network", settings)) return error;
    if (conditions.stall <= conditions.stall_every) return std::nullopt;
    return Error{"network: a stall must not be longer than the time from one stall to the next"};
}

}  // namespace

std::optional<Error> check(const NetworkConditions& conditions) {
    return SimulatedLink{}.set(conditions);
}

std::optional<Error> SimulatedLink::set(const NetworkConditions& conditions) {
    if (auto error = check_durations(conditions)) return error;
    if (conditions.trace) {
        auto result = read_trace(*conditions.trace);
        auto* trace = std::get_if<DelayTrace>(&result);
        if (trace == nullptr) return Error{"network: " + std::get_if<Error>(&result)->message};
        if (trace_ != *trace) origin_.reset();
        trace_ = std::move(*trace);
    } else {
        trace_.reset();
    }
    conditions_ = {.latency = conditions.latency,
                   .jitter = conditions.jitter,
                   .stall = conditions.stall,
                   .stall_every = conditions.stall_every,
                   .seed = conditions.seed};
    return std::nullopt;
}

TimePoint SimulatedLink::arrival_of(TimePoint sent, Direction direction) {
    const auto stream = static_cast<std::size_t>(direction);
    Flow& flow = flows_[stream];
    if (!origin_) origin_ = sent;
    const Duration time = std::max(sent - *origin_, Duration{});

    const Duration jitter =
        random_duration(2 * conditions_.jitter, stream, flow.messages++) - conditions_.jitter;
    const Duration recorded = trace_ ? trace_->delay_at(time) : Duration{};
    const Duration delay = std::max(conditions_.latency + jitter + recorded, Duration{});
    flow.last_arrival = std::max(flow.last_arrival, sent + delay + rest_of_stall(time + delay));
    return flow.last_arrival;
}

bool SimulatedLink::is_perfect() const {
    return !trace_ && conditions_.latency + conditions_.jitter + conditions_.stall == Duration{};
}

Duration SimulatedLink::random_duration(Duration most, std::uint64_t stream, std::uint64_t index) const {
    const std::uint64_t bits = mix(mix(mix(conditions_.seed) + stream) + index);
    return Duration{static_cast<Duration::rep>(bits % (static_cast<std::uint64_t>(most.count()) + 1))};
}

/// Each period of `stall_every` holds one stall, at a random time, so stalls do not depend on the traffic.
Duration SimulatedLink::rest_of_stall(Duration time) const {
    if (conditions_.stall == Duration{}) return {};
    const auto period = static_cast<std::uint64_t>(time / conditions_.stall_every);
    const Duration start = random_duration(conditions_.stall_every - conditions_.stall, stall_stream, period);
    const Duration elapsed = time % conditions_.stall_every - start;
    return elapsed >= Duration{} && elapsed < conditions_.stall ? conditions_.stall - elapsed : Duration{};
}

}  // namespace tickwire
