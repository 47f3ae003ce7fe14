#pragma once

#include <tickwire/interpolator.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <utility>
#include <vector>

namespace tickwire {

struct Conditions {
    Rates rates;
    Smoothing smoothing{.method = Method::interpolate};
    /// How long a state sent at the given time is on its way. States stay in order, as over TCP.
    std::function<Duration(Duration)> latency = [](Duration) { return std::chrono::milliseconds{20}; };
    Frame first_frame = 0;
    TimePoint start;
};

/// Watches a runner who covers one metre in each frame, so that its distance is the drawn frame.
class Viewer {
public:
    explicit Viewer(Conditions conditions = {})
        : conditions_(std::move(conditions)),
          interpolator_({.entities = {runner_}}, conditions_.rates, conditions_.smoothing),
          next_arrival_(conditions_.latency({})) {}

    void receive(Frame frame, Duration now) {
        Entity runner{1, runner_};
        runner.set(distance, static_cast<double>(frame));
        const State state{.frame = conditions_.first_frame + frame, .entities = {runner}};
        EXPECT_FALSE(interpolator_.push(state, conditions_.start + now));
    }

    double draw(Duration now) {
        return interpolator_.sample(conditions_.start + now).entities.at(0).get(distance);
    }

    /// Lets the server's states arrive, and draws nothing.
    void wait(Duration span) {
        for (now_ += span; next_arrival_ <= now_;) {
            receive(next_frame_, next_arrival_);
            next_frame_ += conditions_.rates.send_every;
            const Duration sent = conditions_.rates.duration_of(next_frame_);
            next_arrival_ = std::max(next_arrival_, sent + conditions_.latency(sent));
        }
    }

    /// The speed in each drawn frame of a 144 Hz display, where 1 is the true speed.
    std::vector<double> watch(Duration span) {
        constexpr Duration step{6944};
        std::vector<double> speeds;
        for (const Duration end = now_ + span; now_ < end;) {
            const double before = draw(now_);
            wait(step);
            speeds.push_back((draw(now_) - before) / conditions_.rates.frames_in(step));
        }
        return speeds;
    }

    /// How far the scene is behind the server.
    double lag_ms() { return 1000 * (to_seconds(now_) - draw(now_) * conditions_.rates.tick_seconds()); }

    [[nodiscard]] SmoothingStats stats() const { return interpolator_.stats(); }

private:
    static constexpr Field<double> distance{"distance"};

    Kind runner_{"runner", {distance}};
    Conditions conditions_;
    Interpolator interpolator_;
    Duration now_{};
    Frame next_frame_ = 0;
    Duration next_arrival_;
};

inline auto noisy_latency(Duration typical, Duration noise) {
    return [=, random = std::mt19937{7}](Duration) mutable {
        return typical - noise + Duration{random() % (2 * noise.count() + 1)};
    };
}

}  // namespace tickwire
