#include <tickwire/smoothing.hpp>

#include <array>
#include <string>

namespace tickwire {
namespace {

/// The delay and the diffs together bound how many states are held.
constexpr int longest_seconds = 10;
constexpr int widest_diff = 100;
constexpr int fastest_rate = 100;

struct Setting {
    const char* name;
    double value;
    int min;
    int max;
    const char* unit = "";
};

}  // namespace

std::optional<Error> check(const Smoothing& smoothing) {
    if (smoothing.method != Method::interpolate) return Error{"smoothing: the method is unknown"};

    const std::array settings{
        Setting{"delay", to_seconds(smoothing.delay.value_or(Duration{})), 0, longest_seconds, " seconds"},
        Setting{"min_diff", smoothing.min_diff, -widest_diff, 1, " send intervals"},
        Setting{"max_diff", smoothing.max_diff, 1, widest_diff, " send intervals"},
        Setting{"wait_diff", smoothing.wait_diff, -widest_diff, 1, " send intervals"},
        Setting{"catch_up_diff", smoothing.catch_up_diff, 1, widest_diff, " send intervals"},
        Setting{"catch_up_rate", smoothing.catch_up_rate, 1, fastest_rate},
        Setting{"max_slew", smoothing.max_slew, 0, 1},
        Setting{"jitter_margin", to_seconds(smoothing.jitter_margin), 0, longest_seconds, " seconds"},
    };
    for (const auto& [name, value, min, max, unit] : settings) {
        if (value >= min && value <= max) continue;
        return Error{std::string{"smoothing: "} + name + " must be from " + std::to_string(min) + " to " +
                     std::to_string(max) + unit};
    }
    return std::nullopt;
}

}  // namespace tickwire
