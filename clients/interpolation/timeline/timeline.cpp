#include "clients/interpolation/timeline/timeline.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// How many states before the one shown the method reads.
std::size_t history(const Smoothing& smoothing) {
    switch (smoothing.method) {
        case Method::interpolate:
        case Method::lerp: return 0;
        case Method::queue: return static_cast<std::size_t>(smoothing.queue_limit);
        default: return guess_history;
    }
}

}  // namespace

Lane::Lane(Rates rates, Smoothing smoothing)
    : rates_(rates), smoothing_(std::move(smoothing)), playhead_(rates) {}

void Lane::handle_arrival(Frame frame, TimePoint now, const Steadiness& steadiness) {
    playhead_.handle_arrival(frame, now, smoothing_, steadiness.intervals());
    last_arrival_ = now;
}

Moment Lane::peek(const StateBuffer& states, TimePoint now) const {
    const FrameTime newest{states.newest()};
    const double since_arrival = std::max(rates_.frames_in(now - last_arrival_), 0.0);
    if (!is_delayed(method()))
        return {&smoothing_, rates_, newest, newest.frame, since_arrival, since_arrival};

    const FrameTime time = std::max({playhead_.braked(now), drawn_time_, FrameTime{states.oldest()}});
    return {.smoothing = &smoothing_,
            .rates = rates_,
            .time = std::max(std::min(time, newest + horizon()), drawn_time_),
            .newest = newest.frame,
            .overrun = std::max(std::max(time, playhead_.estimate(now)) - newest, 0.0),
            .since_arrival = since_arrival};
}

Moment Lane::advance(const StateBuffer& states, TimePoint now) {
    const Moment moment = peek(states, now);
    drawn_time_ = moment.time;
    return moment;
}

double Lane::horizon() const {
    if (const auto& brake = playhead_.brake()) return std::max(brake->reach, brake->start);
    const bool guesses = method() == Method::reckon || method() == Method::spline;
    return guesses ? guess_horizon(smoothing_, rates_) : 0;
}

std::size_t Lane::spent_states(const StateBuffer& states, TimePoint now) const {
    // The estimate is never left far behind, which bounds the buffer. One interval more is kept, for a sample
    // whose time is from just before the last arrival.
    const std::size_t shown = states.index_at(playhead_.estimate(now) - rates_.send_every);
    return shown - std::min(shown, history(smoothing_));
}

void Lane::retune(const Smoothing& smoothing) {
    if (smoothing.method != method()) playhead_.reset();
    smoothing_ = smoothing;
}

void Lane::reset() {
    playhead_.reset();
    drawn_time_ = {};
}

}  // namespace tickwire
