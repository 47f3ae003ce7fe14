#include <tickwire/smoothing.hpp>

#include "proto/model/setting_range.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace tickwire {
namespace {

/// The limits on the delay and the diffs also bound how many states are buffered.
constexpr int longest_seconds = 10;
constexpr int widest_diff = 100;
constexpr int fastest_rate = 100;
constexpr int fastest_chase = 1000;
constexpr int longest_queue = 1000;

SettingRange timed(const char* name, Duration value) {
    return SettingRange::duration(name, value, longest_seconds);
}

}  // namespace

std::optional<Error> check(const Smoothing& smoothing) {
    if (smoothing.method < Method::interpolate || smoothing.method > Method::automatic) {
        return Error{"smoothing: the method is unknown"};
    }

    constexpr auto intervals = SettingRange::Unit::send_intervals;
    const std::array settings{
        timed("delay", smoothing.delay.value_or(Duration{})),
        SettingRange{"min_diff", smoothing.min_diff, -widest_diff, 1, intervals},
        SettingRange{"max_diff", smoothing.max_diff, 1, widest_diff, intervals},
        SettingRange{"wait_diff", smoothing.wait_diff, -widest_diff, 1, intervals},
        SettingRange{"catch_up_diff", smoothing.catch_up_diff, 1, widest_diff, intervals},
        SettingRange{"catch_up_rate", smoothing.catch_up_rate, 1, fastest_rate},
        SettingRange{"max_slew", smoothing.max_slew, 0, 1},
        timed("jitter_margin", smoothing.jitter_margin),
        SettingRange{"rate", smoothing.rate, 0, fastest_chase},
        SettingRange{"hurry_rate", smoothing.hurry_rate, 0, fastest_chase},
        SettingRange{"hurry_above", static_cast<double>(smoothing.hurry_above), 0, longest_queue},
        SettingRange{"queue_limit", static_cast<double>(smoothing.queue_limit), 1, longest_queue},
        SettingRange{"close_enough", smoothing.close_enough, 0, 1'000'000},
        timed("max_guess", smoothing.max_guess.value_or(Duration{})),
        timed("ease", smoothing.ease),
        timed("blend", smoothing.blend),
        timed("turn_blend", smoothing.turn_blend),
        timed("window", smoothing.window),
        SettingRange{"quantile", smoothing.quantile, 0, 1},
        SettingRange{"max_wait", smoothing.max_wait, 0, widest_diff, intervals},
        timed("lead", smoothing.lead),
        SettingRange{"adapt_slew", smoothing.adapt_slew, 0, 1},
        timed("snap", smoothing.snap),
    };
    return check_ranges("smoothing", settings);
}

std::optional<Error> check(std::span<const KindSmoothing> kinds) {
    for (const KindSmoothing& entry : kinds) {
        if (const auto error = check(entry.smoothing)) {
            return Error{error->message + ", for kind '" + entry.kind + "'"};
        }
        if (std::ranges::count(kinds, entry.kind, &KindSmoothing::kind) > 1) {
            return Error{"smoothing: kind '" + entry.kind + "' is listed twice"};
        }
    }
    return std::nullopt;
}

std::optional<Error> check(std::span<const KindSmoothing> kinds, const Schema& schema) {
    for (const KindSmoothing& entry : kinds) {
        if (std::ranges::count(schema.entities, entry.kind, &Kind::name) == 0) {
            return Error{"smoothing: kind '" + entry.kind + "' is not one of the schema's"};
        }
    }
    return check(kinds);
}

}  // namespace tickwire
