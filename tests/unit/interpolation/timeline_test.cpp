#include "tests/support/allocation_count.hpp"
#include "tests/unit/interpolation/viewer.hpp"

#include <tickwire/limits.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::DoubleNear;
using testing::Each;
using testing::Ge;
using testing::HasSubstr;

constexpr double tolerance = 1e-9;

/// One frame is 10 ms, and a state is sent every 100 ms.
constexpr Rates round_rates{.tick_rate = 100, .send_every = 10};

TEST(Timeline, ShowsTheFirstStateAtOnceAndThenRunsOneIntervalBehind) {
    Viewer viewer{{.rates = round_rates}};
    viewer.receive(50, 0ms);
    EXPECT_EQ(viewer.draw(0ms), 50);
    EXPECT_EQ(viewer.draw(99ms), 50);
    viewer.receive(60, 100ms);
    EXPECT_EQ(viewer.draw(100ms), 50);
    EXPECT_EQ(viewer.draw(125ms), 52.5);
    EXPECT_EQ(viewer.draw(500ms), 60);
}

TEST(Timeline, DrawsAcrossASkippedState) {
    Viewer viewer{{.rates = round_rates, .smoothing = {.method = Method::interpolate, .delay = 200ms}}};
    viewer.receive(0, 0ms);
    viewer.receive(20, 200ms);
    EXPECT_EQ(viewer.draw(250ms), 5);
}

TEST(Timeline, IgnoresStaleAndRepeatedStates) {
    Viewer viewer{{.rates = round_rates}};
    viewer.receive(50, 0ms);
    viewer.receive(60, 100ms);
    viewer.receive(60, 140ms);
    viewer.receive(0, 145ms);
    EXPECT_EQ(viewer.draw(150ms), 55);
    EXPECT_EQ(viewer.stats().buffer_depth, 1);
}

TEST(Timeline, DrawsAMomentFromJustBeforeTheLastArrival) {
    Viewer viewer{{.rates = round_rates}};
    for (const Frame frame : {0, 10, 20}) viewer.receive(frame, frame * 10ms);
    EXPECT_EQ(viewer.draw(195ms), 9.5);
}

TEST(Timeline, CatchesUpAtItsRateWhenWellBehind) {
    Viewer viewer{{.rates = round_rates, .smoothing = {.method = Method::interpolate, .catch_up_rate = 3}}};
    viewer.receive(0, 0ms);
    viewer.receive(30, 100ms);  // The estimate is 0: a diff of 3, and 20 frames to gain.
    EXPECT_EQ(viewer.draw(100ms), 0);
    EXPECT_EQ(viewer.draw(150ms), 15);
    viewer.receive(40, 200ms);
    EXPECT_EQ(viewer.draw(200ms), 30);
    EXPECT_EQ(viewer.draw(250ms), 35);
}

TEST(Timeline, WaitsWhenAhead) {
    Viewer viewer{{.rates = round_rates, .smoothing = {.method = Method::interpolate, .delay = 300ms}}};
    viewer.receive(0, 0ms);
    viewer.receive(30, 450ms);  // 150 ms late.
    EXPECT_EQ(viewer.draw(450ms), 15);
    EXPECT_EQ(viewer.draw(600ms), 15);
    EXPECT_EQ(viewer.draw(650ms), 20);
}

TEST(Timeline, JumpsOnlyBeyondMaxDiff) {
    for (const auto& [frame, drawn] : {std::pair{40, 0}, std::pair{41, 31}}) {
        Viewer viewer{{.rates = round_rates}};
        viewer.receive(0, 0ms);
        viewer.receive(frame, 100ms);
        EXPECT_EQ(viewer.draw(100ms), drawn);
    }
}

TEST(Timeline, StartsAgainOnlyBelowMinDiff) {
    for (const auto& [arrival, drawn] : {std::pair{400ms, 10}, std::pair{410ms, 5}}) {
        Viewer viewer{{.rates = round_rates}};
        viewer.receive(0, 0ms);
        viewer.receive(10, arrival);  // The estimate is 30 or 31: a diff of -2 or -2.1.
        EXPECT_EQ(viewer.draw(arrival + 50ms), drawn);
    }
}

TEST(Timeline, StopsAndJumpsWithoutADelay) {
    Viewer viewer{{.rates = round_rates, .smoothing = {.method = Method::interpolate, .delay = 0ms}}};
    viewer.receive(0, 0ms);
    EXPECT_EQ(viewer.draw(99ms), 0);
    viewer.receive(10, 100ms);
    EXPECT_EQ(viewer.draw(100ms), 10);
    EXPECT_EQ(viewer.draw(199ms), 10);
}

TEST(Timeline, KeepsADelayOfManyIntervals) {
    Viewer viewer{{.smoothing = {.method = Method::interpolate, .delay = 1s}}};
    viewer.wait(2s);
    EXPECT_THAT(viewer.watch(2s), Each(DoubleNear(1, tolerance)));
    EXPECT_NEAR(viewer.lag_ms(), 1020, tolerance);
}

TEST(Timeline, IsSmoothOnASlightlyNoisyLinkAtTwentyAndAtSixStatesASecond) {
    for (const int send_every : {3, 10}) {
        Viewer viewer{{.rates = {.send_every = send_every}, .latency = noisy_latency(20ms, 2ms)}};
        viewer.wait(3s);
        const std::vector<double> speeds = viewer.watch(60s);
        const auto uneven = std::ranges::count_if(speeds, [](double v) { return std::abs(v - 1) > 0.05; });

        EXPECT_THAT(speeds, Each(DoubleNear(1, 0.25)));
        EXPECT_LT(uneven, std::ssize(speeds) / 500);
        EXPECT_NEAR(viewer.lag_ms(), 20 + send_every * 1000.0 / 60, 3);
    }
}

TEST(Timeline, AddsNoMoreThanTheMarginForLateStates) {
    Viewer viewer{{.latency = [](Duration sent) { return sent % 250ms == 200ms ? 50ms : 20ms; }}};
    viewer.wait(10s + 30ms);
    EXPECT_NEAR(viewer.lag_ms(), 20 + 50 + 4, 0.01);
}

TEST(Timeline, FollowsASmallChangeOfLatencyGently) {
    Viewer viewer{{.latency = [](Duration sent) { return sent < 2s ? 60ms : 20ms; }}};
    viewer.wait(1s);
    EXPECT_THAT(viewer.watch(6s), Each(DoubleNear(1, 0.05 + tolerance)));
    EXPECT_NEAR(viewer.lag_ms(), 70, 1);
}

TEST(Timeline, RecoversFromALateFirstState) {
    for (const int send_every : {3, 10}) {
        Viewer viewer{{.rates = {.send_every = send_every},
                       .latency = [](Duration sent) { return sent == 0s ? 2000ms : 20ms; }}};
        viewer.wait(2s + 5s);
        EXPECT_NEAR(viewer.lag_ms(), 20 + send_every * 1000.0 / 60, 20);
    }
}

TEST(Timeline, RecoversFromAStallWithoutGoingBack) {
    Viewer viewer{{.latency = [](Duration sent) { return sent == 2s ? 600ms : 20ms; }}};
    viewer.wait(1s);
    EXPECT_THAT(viewer.watch(3600ms), AllOf(Contains(0), Each(Ge(0))));
    EXPECT_NEAR(viewer.lag_ms(), 70, 10);
}

TEST(Timeline, RecoversWhenTheServerLosesTime) {
    Viewer viewer{{.smoothing = {.method = Method::interpolate, .delay = 80ms},
                   .latency = [](Duration sent) { return sent < 2s ? 20ms : 2020ms; }}};
    viewer.wait(1s);
    EXPECT_THAT(viewer.watch(5s), Each(Ge(0)));
    EXPECT_NEAR(viewer.lag_ms() - 2000, 100, 1);
}

TEST(Timeline, NeverGoesBackOnAWildLink) {
    Viewer viewer{{.smoothing = {.method = Method::interpolate, .delay = 300ms},
                   .latency = noisy_latency(500ms, 500ms)}};
    viewer.wait(2s);
    EXPECT_THAT(viewer.watch(60s), Each(Ge(0)));
}

TEST(Timeline, FollowsAClockThatDriftsForAnHour) {
    for (const int parts_per_million : {200, -200}) {
        Viewer viewer{{.rates = {.send_every = 10},
                       .latency = [=](Duration sent) { return 1s + sent * parts_per_million / 1'000'000; }}};
        for (int minute = 1; minute <= 60; ++minute) {
            viewer.wait(1min);
            ASSERT_NEAR(viewer.lag_ms(), 1000 + 167 + 0.06 * parts_per_million * minute, 2);
        }
        EXPECT_THAT(viewer.watch(5s), Each(DoubleNear(1, 0.02)));
    }
}

TEST(Timeline, IsTheSameWhateverTheFrameNumberAndUptime) {
    const auto speeds_from = [](Frame first_frame, Duration uptime) {
        Viewer viewer{
            {.latency = noisy_latency(40ms, 20ms), .first_frame = first_frame, .start = TimePoint{uptime}}};
        viewer.wait(60ms);
        return viewer.watch(3s);
    };
    const std::vector<double> fresh = speeds_from(0, 0s);
    for (const Frame edge : {Frame{1} << 16, Frame{1} << 31, Frame{1} << 32, limits::integer - 1000}) {
        EXPECT_EQ(speeds_from(edge - 10, 30 * 24h), fresh);
    }
}

TEST(Timeline, StaysBoundedAndCurrentWhileNothingIsDrawn) {
    Viewer viewer;
    viewer.wait(1s);
    const std::size_t held = live_allocations();
    for (int state = 0; state < 12'000; ++state) {
        viewer.wait(50ms);
        ASSERT_LE(live_allocations(), held + spare_allocations);
    }
    EXPECT_NEAR(viewer.lag_ms(), 70, tolerance);
}

TEST(Timeline, StaysBoundedWhenEverythingArrivesAtOnce) {
    Viewer viewer;
    for (Frame frame = 0; frame < 18; frame += 3) viewer.receive(frame, 0s);
    const std::size_t held = live_allocations();
    for (Frame frame = 18; frame < 3000; frame += 3) {
        viewer.receive(frame, 0s);
        ASSERT_LE(live_allocations(), held + spare_allocations);
    }
}

TEST(Smoothing, NamesASettingThatIsOutOfRange) {
    const auto mistake = [](const Smoothing& smoothing) {
        return check(smoothing).value_or(Error{}).message;
    };
    EXPECT_EQ(mistake({}), "");
    EXPECT_EQ(mistake({.delay = -1ms}), "smoothing: delay must be from 0 to 10 seconds");
    EXPECT_THAT(mistake({.min_diff = 2}), HasSubstr("min_diff"));
    EXPECT_THAT(mistake({.max_diff = unbounded}), HasSubstr("max_diff"));
    EXPECT_THAT(mistake({.wait_diff = 1.5}), HasSubstr("wait_diff"));
    EXPECT_THAT(mistake({.catch_up_diff = 0}), HasSubstr("catch_up_diff"));
    EXPECT_THAT(mistake({.catch_up_rate = 0.5}), HasSubstr("catch_up_rate"));
    EXPECT_THAT(mistake({.max_slew = std::numeric_limits<double>::quiet_NaN()}), HasSubstr("max_slew"));
    EXPECT_THAT(mistake({.jitter_margin = 1h}), HasSubstr("jitter_margin"));
}

TEST(Smoothing, BadSettingsCannotMakeAnInterpolator) {
    EXPECT_THROW(Interpolator({}, {}, {.delay = 1h}), std::logic_error);
    EXPECT_THROW(Interpolator({}, {.tick_rate = 0}), std::logic_error);
    EXPECT_THROW(Interpolator({.entities = {Kind{"no spaces", {}}}}, {}), std::logic_error);
}

}  // namespace
}  // namespace tickwire
