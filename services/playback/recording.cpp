#include "services/playback/recording.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

namespace tickwire::playback {
namespace {

/// A resting entity keeps its heading, and before its first move it already faces that way.
std::vector<Angle> headings_along(const std::vector<Sample>& samples) {
    std::vector<Angle> headings;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        const Vec2 step = samples[i].position - samples[i - 1].position;
        if (step == Vec2{}) continue;
        const Angle heading{std::atan2(step.y, step.x)};
        headings.resize(i - 1, headings.empty() ? heading : headings.back());
        headings.push_back(heading);
    }
    headings.resize(samples.size(), headings.empty() ? Angle{} : headings.back());
    return headings;
}

/// Removes the leading digits from `text`, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

bool is_naturally_before(std::string_view first, std::string_view second) {
    std::string_view a = first;
    std::string_view b = second;
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    while (!a.empty() && !b.empty()) {
        if (is_digit(a.front()) && is_digit(b.front())) {
            const std::string_view m = take_number(a);
            const std::string_view n = take_number(b);
            if (m != n) return std::pair{m.size(), m} < std::pair{n.size(), n};
        } else if (a.front() == b.front()) {
            a.remove_prefix(1);
            b.remove_prefix(1);
        } else {
            break;
        }
    }
    // Labels such as 07 and 7 tie.
    return a == b ? first < second : a < b;
}

}  // namespace

Track::Track(std::string label, std::vector<Sample> samples)
    : label_(std::move(label)), samples_(std::move(samples)), headings_(headings_along(samples_)) {}

Pose Track::at(double time_ms) const {
    const auto next = std::ranges::upper_bound(samples_, time_ms, {}, &Sample::time_ms);
    if (next == samples_.begin()) return {samples_.front().position, headings_.front()};
    if (next == samples_.end()) return {samples_.back().position, headings_.back()};

    const auto last = std::prev(next);
    const double progress = (time_ms - last->time_ms) / (next->time_ms - last->time_ms);
    return {last->position + (next->position - last->position) * progress,
            headings_[static_cast<std::size_t>(last - samples_.begin())]};
}

Recording::Recording(SamplesByLabel samples) {
    double start_ms = std::numeric_limits<double>::infinity();
    for (const auto& [name, path] : samples) start_ms = std::min(start_ms, path.front().time_ms);

    for (auto& [name, path] : samples) {
        for (Sample& sample : path) sample.time_ms -= start_ms;
        duration_ms_ = std::max(duration_ms_, path.back().time_ms);
        tracks_.emplace_back(name, std::move(path));
    }
    std::ranges::sort(tracks_, is_naturally_before, &Track::label);
}

}  // namespace tickwire::playback
