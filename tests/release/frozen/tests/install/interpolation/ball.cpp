#include <tickwire/interpolator.hpp>

#include <iostream>

using namespace tickwire;

int main() {
    constexpr Field<Vec2> position{"position"};
    const Kind ball_kind{"ball", {position}};
    Interpolator interpolator{{.entities = {ball_kind}}, {.tick_rate = 60, .send_every = 3}};
    const TimePoint now{};

    // As each state arrives:
    Entity ball{1, ball_kind};
    ball.set(position, {2, 5});
    if (const auto error = interpolator.push({.frame = 0, .entities = {ball}}, now))
        std::cerr << error->message;

    // For each drawn frame:
    for (const Entity& entity : interpolator.sample(now).entities)
        std::cout << entity.get(position).x << '\n';
}
