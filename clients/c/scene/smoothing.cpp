#include "clients/c/scene/smoothing.hpp"

#include "clients/c/boundary/arguments.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::capi {
namespace {

static_assert(TICKWIRE_METHOD_AUTOMATIC == static_cast<int>(Method::automatic));

/// Calls `visit` with each setting in both of its forms, so that one list serves both directions.
void for_each_setting(auto& c, auto& cpp, const auto& visit) {
    visit(c.method, cpp.method);
    visit(c.delay_us, cpp.delay);
    visit(c.min_diff, cpp.min_diff);
    visit(c.max_diff, cpp.max_diff);
    visit(c.wait_diff, cpp.wait_diff);
    visit(c.catch_up_diff, cpp.catch_up_diff);
    visit(c.catch_up_rate, cpp.catch_up_rate);
    visit(c.max_slew, cpp.max_slew);
    visit(c.jitter_margin_us, cpp.jitter_margin);
    visit(c.rate, cpp.rate);
    visit(c.hurry_rate, cpp.hurry_rate);
    visit(c.hurry_above, cpp.hurry_above);
    visit(c.queue_limit, cpp.queue_limit);
    visit(c.close_enough, cpp.close_enough);
    visit(c.max_guess_us, cpp.max_guess);
    visit(c.ease_us, cpp.ease);
    visit(c.blend_us, cpp.blend);
    visit(c.turn_blend_us, cpp.turn_blend);
    visit(c.speed_property, cpp.speed_property);
    visit(c.heading_property, cpp.heading_property);
    visit(c.z_up, cpp.z_up);
    visit(c.window_us, cpp.window);
    visit(c.quantile, cpp.quantile);
    visit(c.max_wait, cpp.max_wait);
    visit(c.lead_us, cpp.lead);
    visit(c.adapt_slew, cpp.adapt_slew);
    visit(c.snap_us, cpp.snap);
}

struct SettingReader {
    template <class From, class To>
    void operator()(From from, To& to) const {
        to = static_cast<To>(from);
    }
    void operator()(const char* from, std::string& to) const { to = text_or_empty(from); }
    void operator()(std::int64_t from, std::optional<Duration>& to) const {
        if (from != TICKWIRE_UNSET) to = Duration{from};
    }
};

struct SettingWriter {
    template <class To, class From>
    void operator()(To& to, const From& from) const {
        to = static_cast<To>(from);
    }
    void operator()(const char*& to, const std::string& from) const { to = from.c_str(); }
    void operator()(std::int64_t& to, Duration from) const { to = from.count(); }
    void operator()(std::int64_t& to, std::optional<Duration> from) const {
        to = from ? from->count() : TICKWIRE_UNSET;
    }
};

Smoothing read_settings(const tickwire_smoothing& settings) {
    require_within(settings.method, TICKWIRE_METHOD_INTERPOLATE, TICKWIRE_METHOD_AUTOMATIC, "method");
    Smoothing smoothing;
    for_each_setting(settings, smoothing, SettingReader{});
    return smoothing;
}

}  // namespace

Smoothing from_c(const tickwire_smoothing& settings) {
    Smoothing smoothing = read_settings(settings);
    fail_if(TICKWIRE_ERROR_ARGUMENT, check(smoothing));
    return smoothing;
}

std::vector<KindSmoothing> from_c(const tickwire_kind_smoothing* kinds, std::int32_t count) {
    std::vector<KindSmoothing> all;
    for (const tickwire_kind_smoothing& each : array_of(kinds, count, limits::kinds, "the kinds' smoothing"))
        all.push_back({text_or_empty(each.kind), read_settings(each.smoothing)});
    fail_if(TICKWIRE_ERROR_ARGUMENT, check(all));
    return all;
}

tickwire_smoothing_stats to_c(const SmoothingStats& stats) {
    return {.delay_us = stats.delay.count(),
            .jitter_us = stats.jitter.count(),
            .round_trip_us = stats.round_trip.count(),
            .guessing_us = stats.guessing.count(),
            .buffer_depth = static_cast<std::int32_t>(stats.buffer_depth),
            .stale = stats.stale};
}

extern "C" tickwire_smoothing tickwire_smoothing_defaults() {
    // Static, since the result points to its names.
    static const Smoothing defaults;
    tickwire_smoothing settings{};
    for_each_setting(settings, defaults, SettingWriter{});
    return settings;
}

}  // namespace tickwire::capi
