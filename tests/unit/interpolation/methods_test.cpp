#include "tests/unit/interpolation/flight.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace tickwire::flight {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr double tolerance = 1e-9;

Entity driving(const Kind& kind, double metres_per_second, double degrees) {
    Entity entity = make(kind, speed, metres_per_second);
    entity.set(heading, {degrees * degree});
    return entity;
}

TEST(Lerp, ClosesTheGapAtItsRate) {
    Flight flight{{.method = Method::lerp}};
    flight.push(0, {point_at(0)});
    flight.push(50, {point_at(10)});
    EXPECT_EQ(flight.x_at(50), 0);
    EXPECT_NEAR(flight.x_at(150), 10 - 10 * std::exp(-1.6), tolerance);
}

TEST(Queue, VisitsEachStateUntilCloseEnough) {
    Flight flight{{.method = Method::queue}};
    flight.push(0, {point_at(0)}, 100);
    flight.push(50, {point_at(1)}, 50);
    flight.push(100, {point_at(-1)});
    const double seconds_to_turn = std::log(1 / 0.11) / 16;
    EXPECT_NEAR(flight.x_at(200), 1 - std::exp(-1.6), tolerance);
    EXPECT_NEAR(flight.x_at(300), -1 + 1.89 * std::exp(-16 * (0.2 - seconds_to_turn)), tolerance);
}

TEST(Queue, HurriesWhenLongAndDropsTheOldestWhenFull) {
    struct Case {
        Frame states;
        double target;
        double rate;
    };
    for (const auto& [states, target, rate] : {Case{10, 1, 16}, Case{11, 1, 27}, Case{20, 5, 27}}) {
        Flight flight{{.method = Method::queue}};
        for (Frame i = 0; i <= states; ++i) flight.push(50 * i, {point_at(static_cast<double>(i))}, -50 * i);
        EXPECT_NEAR(flight.x_at(10), target * (1 - std::exp(-rate * 0.01)), tolerance) << states;
    }
}

TEST(Reckon, MovesAlongTheHeadingInTheGroundPlane) {
    Flight flight{{.method = Method::reckon}};
    flight.push(0, {driving(car, 10, 90)});
    EXPECT_NEAR(length(flight.first(100).get(aim) - Vec2{0, 1}), 0, tolerance);

    for (const bool z_up : {false, true}) {
        Flight in_space{{.method = Method::reckon, .z_up = z_up}};
        in_space.push(0, {driving(plane, 10, 90)});
        EXPECT_NEAR(length(in_space.first(100).get(position) - (z_up ? Vec3{0, 1, 0} : Vec3{0, 0, 1})), 0,
                    tolerance);
    }
}

TEST(Reckon, BlendsAnErrorInAndTurnsInHalfTheTime) {
    Flight flight{{.method = Method::reckon}};
    flight.push(0, {driving(car, 0, 350)});
    Entity moved = driving(car, 0, 10);
    moved.set(aim, {4, 0});
    flight.push(50, {moved});

    EXPECT_NEAR(flight.first(100).get(aim).x, 1, tolerance);
    EXPECT_NEAR(wrap_angle(flight.first(100).get(heading).radians), 0, tolerance);
    flight.push(100, {moved});
    EXPECT_EQ(flight.first(150).get(heading), moved.get(heading));
    EXPECT_EQ(flight.first(250), moved);
}

TEST(Reckon, TakesTheVelocityFromTwoStatesAndEasesToAStop) {
    Flight flight{{.method = Method::reckon}};
    flight.play(1000, jogger);
    const Duration guessed_before = flight.interpolator.stats().guessing;
    EXPECT_NEAR(flight.x_at(1200), 6 + 1.2, tolerance);
    EXPECT_NEAR(flight.x_at(1250), 6 + 1.425, tolerance);
    EXPECT_NEAR(flight.x_at(1300), 6 + 1.5, tolerance);
    EXPECT_EQ(flight.interpolator.stats().guessing - guessed_before, 300ms);
}

TEST(Spline, FollowsAParabola) {
    Flight flight{{.method = Method::spline}};
    flight.play(200, [](double ms) { return std::vector{point_at(ms * ms / 2500)}; });
    EXPECT_NEAR(flight.x_at(225), 2.5 * 2.5, tolerance);
}

TEST(Spline, NeverOvershootsAStop) {
    for (const Duration delay : {50ms, 70ms, 100ms}) {
        Flight flight{{.method = Method::spline, .delay = delay}};
        flight.play(
            600, [](double ms) { return std::vector{point_at(std::min(ms / 20, 10.0))}; },
            [&](const Scene& scene) {
                const double drawn = scene.entities[0].get(x);
                EXPECT_LE(drawn, 10);
                EXPECT_TRUE(scene.time.frame < 200 || drawn == 10) << drawn;
            });
    }
}

TEST(Spline, BendsOntoANewPredictionAtTheDrawnVelocity) {
    Flight flight{{.method = Method::spline, .delay = 0ms}};
    flight.play(1040, jogger);
    flight.push(1050, {point_at(5.7)});
    EXPECT_NEAR(flight.x_at(1050), 6.3, 1e-6);
    EXPECT_NEAR(flight.x_at(1051), 6.306, 3e-4);
    EXPECT_NEAR(flight.x_at(1250), 5.7 - 1.2, 1e-6);
}

TEST(Automatic, IsTheDefaultAndDrawsAnIntervalLessItsLeadBehind) {
    Flight flight{{.lead = 30ms}};
    flight.play(5000, jogger);
    EXPECT_EQ(flight.interpolator.stats().delay, 20ms);
    EXPECT_NEAR(flight.x_at(5010), 0.006 * 4990, 1e-3);
    EXPECT_NEAR(flight.x_at(5040), 0.006 * 5020, 1e-3);
}

TEST(Automatic, NeverDrawsAheadOfTheDataWhenItMayNotGuess) {
    Flight flight{{.max_guess = 0ms}};
    for (Frame frame = 0; frame <= 10'000; frame += 50) {
        const Frame late = frame % 150 == 100 ? 30 : 0;
        if (frame > 0)
            ASSERT_LE(flight.x_at(frame + late), 0.006 * static_cast<double>(frame - 50) + tolerance);
        flight.push(frame, jogger(static_cast<double>(frame)), late);
    }
    const SmoothingStats stats = flight.interpolator.stats();
    EXPECT_NEAR(to_seconds(stats.delay), 0.080, 0.002);
    EXPECT_EQ(stats.jitter, 30ms);
    EXPECT_EQ(stats.guessing, 0ms);
}

TEST(Automatic, CutsToTheFreshStateAfterALongStall) {
    Flight flight{{}};
    flight.play(4990, jogger);
    for (Frame frame = 5000; frame < 5500; frame += 50)
        flight.push(frame, jogger(static_cast<double>(frame)), 10'000 - frame);
    flight.now = 10'050;
    flight.play(10'100, jogger);
    EXPECT_NEAR(flight.x_at(10'100), 0.006 * (10'100 - 15), 0.006 * 25);
}

TEST(Automatic, IsBackAtItsUsualLagSoonAfterTheServerLosesTime) {
    const Flight::Script dodger = [](double ms) {
        return std::vector{make(ship, aim, {std::abs(std::fmod(ms, 400) - 200), 0})};
    };
    const Flight::Script cruiser = [](double ms) { return std::vector{make(ship, aim, {ms, 0})}; };
    for (const Flight::Script& script : {dodger, cruiser}) {
        for (const Frame lost : {1000, 2000, 5000}) {
            Flight flight{{}};
            flight.play(19'990, script);
            FrameTime drawn = flight.scene(19'990).time;
            for (Frame ms = 20'000; ms <= 22'000 + lost; ms += 10) {
                const Frame frame = ms - lost;
                if (frame >= 20'000 && frame % 50 == 0)
                    flight.push(frame, script(static_cast<double>(frame)), lost);
                const FrameTime before = std::exchange(drawn, flight.scene(ms).time);
                ASSERT_GE(drawn, before);
            }
            EXPECT_NEAR(FrameTime{22'000} - drawn, 15, 25) << lost;
        }
    }
}

TEST(Kinds, AreDrawnByTheirOwnSettingsOnTheirOwnTimelines) {
    Flight flight{{.method = Method::interpolate},
                  {{"ship", {.method = Method::interpolate, .delay = 200ms}}}};
    flight.play(1000, [](double ms) {
        std::vector entities{point_at(ms, 1), make(ship, x, ms, 2), point_at(ms, 3)};
        if (ms >= 900) entities.insert(entities.end(), {point_at(0, 4), make(ship, x, 0, 5)});
        return entities;
    });
    EXPECT_THAT(flight.scene(1000).entities,
                ElementsAre(point_at(950, 1), make(ship, x, 800, 2), point_at(950, 3), point_at(0, 4)));
}

TEST(Settings, ChangeWhileRunningUnlessTheyAreWrong) {
    Flight flight{{.method = Method::interpolate}};
    const auto mistake = [&](const Smoothing& smoothing, const std::vector<KindSmoothing>& kinds) {
        return flight.interpolator.set_smoothing(smoothing, kinds).value_or(Error{}).message;
    };
    flight.play(1000, jogger);
    EXPECT_EQ(mistake({}, {{"ghost", {}}}), "smoothing: kind 'ghost' is not one of the schema's");
    EXPECT_EQ(mistake({}, {{"car", {}}, {"car", {}}}), "smoothing: kind 'car' is listed twice");
    EXPECT_EQ(mistake({}, {{"car", {.queue_limit = 0}}}),
              "smoothing: queue_limit must be from 1 to 1000, for kind 'car'");
    EXPECT_NEAR(flight.x_at(1000), 0.006 * 950, tolerance);

    EXPECT_EQ(mistake({.method = Method::interpolate, .delay = 200ms}, {}), "");
    flight.play(6020, jogger);
    EXPECT_NEAR(flight.x_at(6020), 0.006 * 5820, 1e-3);
    EXPECT_EQ(flight.interpolator.stats().buffer_depth, 4);
}

TEST(Stats, CountGuessingUpToEachArrivalHoweverRarelyItIsSampled) {
    for (const Frame step : {10, 50}) {
        Flight flight{{.lead = 30ms}};
        for (Frame ms = 0; ms <= 1000; ms += step) {
            if (ms % 50 == 0) flight.push(ms, jogger(static_cast<double>(ms)));
            flight.scene(ms);
        }
        EXPECT_EQ(flight.interpolator.stats().guessing, 20 * 30ms) << step;
    }
}

TEST(Stats, ReportTheLongestQueueAsTheBufferDepth) {
    Flight flight{{.method = Method::queue, .queue_limit = 8}};
    flight.play(2000, [](double ms) { return std::vector{point_at(0, 1), point_at(ms, 2)}; });
    EXPECT_EQ(flight.interpolator.stats().buffer_depth, 7);
}

TEST(Stats, KeepTheLastRoundTripGiven) {
    Flight flight{{}};
    EXPECT_FALSE(flight.interpolator.push({.room = Record{schema.room}}, at(0), 80ms));
    flight.push(50, {});
    EXPECT_EQ(flight.interpolator.stats().round_trip, 80ms);
}

}  // namespace
}  // namespace tickwire::flight
