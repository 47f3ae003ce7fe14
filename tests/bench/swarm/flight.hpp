#pragma once

#include <tickwire/math.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <random>

namespace tickwire::bench {

/// A camera that flies a circle of its own. All circles keep the view inside the swarm's sea.
class Flight {
public:
    explicit Flight(std::uint64_t seed) {
        std::mt19937_64 engine{seed};
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution{low, high}(engine);
        };
        radius_ = between(20, 60);
        const double reach = furthest - radius_;
        centre_ = {between(-reach, reach), between(-reach, reach)};
        phase_ = between(0, full_turn);
        speed_ = between(slowest, fastest);
    }

    [[nodiscard]] Vec2 at(TimePoint time) const {
        const double angle = phase_ + to_seconds(time.time_since_epoch()) * speed_ / radius_;
        return centre_ + Vec2{std::cos(angle), std::sin(angle)} * radius_;
    }

private:
    /// From the origin along either axis, in metres.
    static constexpr double furthest = 220;
    /// In metres a second.
    static constexpr double slowest = 10;
    static constexpr double fastest = 30;

    Vec2 centre_;
    double radius_;
    double phase_;
    double speed_;
};

}  // namespace tickwire::bench
