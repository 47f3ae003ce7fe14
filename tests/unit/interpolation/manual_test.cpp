#include <tickwire/interpolator.hpp>

#include <gtest/gtest.h>

#include <vector>

namespace tickwire {
namespace {

// docs/smoothing.md shows the middle of this test.
TEST(Manual, AnInterpolatorWorksAlone) {
    const TimePoint now{};
    std::vector<Vec2> drawn;
    const auto draw = [&](Vec2 point) { drawn.push_back(point); };
    const auto report = [](const Error& error) { ADD_FAILURE() << error.message; };

    const Field<Vec2> position{"position"};
    const Kind ball_kind{"ball", {position}};
    Interpolator interpolator{{.entities = {ball_kind}}, {.tick_rate = 60, .send_every = 3}};

    Entity ball{1, ball_kind};
    ball.set(position, {2, 5});
    if (const auto error = interpolator.push({.frame = 0, .entities = {ball}}, now)) report(*error);

    for (const Entity& entity : interpolator.sample(now).entities) draw(entity.get(position));

    EXPECT_EQ(drawn, (std::vector<Vec2>{{2, 5}}));
}

}  // namespace
}  // namespace tickwire
