#include "clients/interpolation/smoother.hpp"
#include "tests/unit/interpolation/flight.hpp"

#include <gtest/gtest.h>

#include <tuple>

namespace tickwire::flight {
namespace {

using namespace std::chrono_literals;

/// About 4 m/s, and a power of two, so that places are exact.
constexpr double metres_per_frame = 1.0 / 256;

/// A point that moves or stands. Places are in frames of travel. A frame is a millisecond of the server's
/// time.
class StopAndGo {
public:
    /// `drift` is how much faster the client's clock runs than the server's.
    StopAndGo(Method method, double drift)
        : smoother(schema, {.tick_rate = 1000, .send_every = 50}, {.method = method}, {}), drift_(drift) {}

    /// Returns how far the point moved in each drawn frame.
    std::vector<double> move(Frame span) { return play(span, 50, 1, false); }
    void stand(Frame span) { play(span, 50, 0, false); }
    /// As a server does: one state at rest, and then one for each `confirm_every`.
    void rest(Frame span, Frame confirm_every) { play(span, confirm_every, 0, true); }
    /// Time passes, with no states and no scenes.
    void skip(Frame span) { frame_ += span; }

    const Scene& draw() {
        const Scene& scene = smoother.sample(local(frame_));
        EXPECT_FALSE(scene.resynced) << frame_;
        EXPECT_GE(scene.time, std::exchange(last_time_, scene.time)) << frame_;
        return scene;
    }

    double drawn_place() { return draw().entities.at(0).get(x) / metres_per_frame; }
    [[nodiscard]] double place() const { return place_; }

    Smoother smoother;

private:
    [[nodiscard]] TimePoint local(Frame frame) const {
        return TimePoint{from_seconds(static_cast<double>(frame) / 1000 * (1 + drift_))};
    }

    std::vector<double> play(Frame span, Frame send_every, double speed, bool is_at_rest) {
        std::vector<double> steps;
        for (Frame elapsed = 0; elapsed < span; elapsed += 10, frame_ += 10) {
            if (elapsed % send_every == 0) {
                StateChanges changes{.frame = frame_, .is_at_rest = is_at_rest};
                if (speed != 0) changes.entities = {point_at((place_ += 50 * speed) * metres_per_frame)};
                // The latency is 0, 2 or 4 ms in turn.
                smoother.apply(changes, local(frame_) - 2ms * (sent_++ % 3));
            }
            const double drawn = drawn_place();
            steps.push_back(drawn - std::exchange(drawn_, drawn));
        }
        return steps;
    }

    double drift_;
    Frame frame_ = 0;
    int sent_ = 0;
    double place_ = 0;
    double drawn_ = 0;
    FrameTime last_time_;
};

constexpr Frame never = 1'000'000'000;
constexpr Frame three_hours = Frame{3} * 3600 * 1000;

class Rest : public ::testing::TestWithParam<std::tuple<Method, double>> {
protected:
    Rest() {
        for (StopAndGo* each : {&resting, &streaming}) {
            each->move(3000);
            each->stand(250);
        }
    }

    /// The motion starts as it does for a client that was sent states all along.
    void expect_usual_start() {
        const std::vector<double> steps = resting.move(1000);
        const std::vector<double> usual = streaming.move(1000);
        // A step is 10 at full speed.
        for (std::size_t i = 0; i < steps.size(); ++i) ASSERT_NEAR(steps[i], usual[i], 5) << i;
        EXPECT_NEAR(resting.drawn_place(), streaming.drawn_place(), 6);
        EXPECT_NEAR(to_seconds(resting.smoother.stats().delay), to_seconds(streaming.smoother.stats().delay),
                    0.006);
    }

    StopAndGo resting{std::get<0>(GetParam()), std::get<1>(GetParam())};
    StopAndGo streaming{std::get<0>(GetParam()), std::get<1>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(EveryMethodAndDrift, Rest,
                         ::testing::Combine(::testing::Values(Method::interpolate, Method::lerp,
                                                              Method::queue, Method::reckon, Method::spline,
                                                              Method::automatic),
                                            ::testing::Values(0, 200e-6, -200e-6)));

TEST_P(Rest, IsNoStall) {
    resting.rest(10, never);
    const SmoothingStats before = resting.smoother.stats();
    resting.skip(1000);
    const FrameTime start = resting.draw().time;
    resting.skip(three_hours);

    EXPECT_NEAR(resting.draw().time - start, three_hours * (1 + std::get<1>(GetParam())), 1);
    const SmoothingStats after = resting.smoother.stats();
    EXPECT_FALSE(after.stale);
    EXPECT_EQ(after.guessing, before.guessing);
    EXPECT_EQ(after.jitter, before.jitter);
    EXPECT_NEAR(to_seconds(after.delay), to_seconds(before.delay), 0.004);
}

TEST_P(Rest, LeavesNothingToDraw) {
    resting.rest(3000, never);
    EXPECT_EQ(resting.drawn_place(), resting.place());
    EXPECT_TRUE(resting.smoother.writes().entities.empty());
}

TEST_P(Rest, OfHoursEndsWithTheUsualStart) {
    resting.rest(3000, never);
    resting.skip(three_hours);
    resting.draw();
    streaming.stand(30'000);
    expect_usual_start();
}

TEST_P(Rest, OfAMomentEndsWithTheUsualStart) {
    // `queue` is still chasing the earlier motion until then.
    resting.stand(500);
    resting.rest(150, never);
    streaming.stand(650);
    expect_usual_start();
}

TEST_P(Rest, GoesOnThroughConfirmations) {
    resting.rest(200, 200);
    const Duration guessing = resting.smoother.stats().guessing;
    const FrameTime start = resting.draw().time;
    resting.rest(10'000, 200);
    EXPECT_NEAR(resting.draw().time - start, 10'000, 8);
    EXPECT_EQ(resting.smoother.stats().guessing, guessing);
    streaming.stand(10'200);
    expect_usual_start();
}

TEST_P(Rest, KeepsTheJitterEstimate) {
    resting.rest(10, never);
    const Duration jitter = resting.smoother.stats().jitter;
    ASSERT_GT(jitter, 1ms);
    resting.skip(three_hours - 10);
    resting.move(10);
    EXPECT_NEAR(to_seconds(resting.smoother.stats().jitter), to_seconds(jitter), 0.0005);
}

TEST_P(Rest, IsOverOnceSomethingChanges) {
    resting.rest(1000, never);
    resting.move(500);
    resting.skip(900);
    resting.draw();
    EXPECT_TRUE(resting.smoother.stats().stale);
}

}  // namespace
}  // namespace tickwire::flight
