// Plays a minute of "runners" or "arena" with one predicting client, at 150 ms round trip and ±30 ms jitter.
// Then the server pushes the avatar once. With "crash" as a second argument, it plays a few seconds in which
// the simulation crashes. Prints, for prediction.test.mjs, all that the client was given:
//
//     open|sample|push MICROSECONDS
//     message MICROSECONDS HEX
//     move MICROSECONDS X Y

#include "examples/arena/arena.hpp"
#include "examples/arena/rules.hpp"
#include "tests/support/match.hpp"
#include "tests/support/runners.hpp"

#include <boost/algorithm/hex.hpp>

#include <array>
#include <iostream>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

/// Held for long enough to reach the arena's walls, and slide along them.
constexpr std::array<Vec2, 5> directions{{{1, 0.3}, {0.3, 1}, {-1, 0.3}, {-0.3, -1}, {0.7, -0.7}}};

void play(GameDefinition game, const Prediction& prediction, bool crashes) {
    World* world = nullptr;
    game.create = [&world, create = game.create](World& opened) { return create(*(world = &opened)); };
    Match match{game};
    const auto line = [&](const char* what) -> std::ostream& {
        return std::cout << what << ' ' << match.now().time_since_epoch().count();
    };

    VirtualClient& client = match.join({.join_options = {{"bots", "0"}}}, {.latency = 75ms, .jitter = 30ms});
    client.core().set_prediction(prediction);
    line("open") << '\n';
    client.on_draw = [&](const Scene&) {
        if (client.core().room() != nullptr) line("sample") << '\n';
    };
    client.socket().on_message = [&, deliver = client.socket().on_message](const std::string& bytes) {
        line("message") << ' ' << boost::algorithm::hex(bytes) << '\n';
        deliver(bytes);
    };
    const auto steer = [&](Vec2 direction, Duration duration) {
        line("move") << ' ' << direction.x << ' ' << direction.y << '\n';
        client.hold(move, direction);
        match.run_for(duration);
    };

    match.run_for(1s);
    if (crashes) {
        match.add_simulation();
        steer({0.2, 0}, 1500ms);
        match.crash_simulation(0);
        match.run_for(5s);
        return;
    }
    for (std::size_t leg = 0; leg < 10; ++leg) steer(directions.at(leg % directions.size()), 6s);
    steer({}, 1s);

    line("push") << '\n';
    Entity& avatar = world->at(client.core().avatar());
    avatar.set(position, avatar.get(position) + Vec2{-0.3, 0.3});
    match.run_for(2s);
}

}  // namespace
}  // namespace tickwire::testing

// NOLINTNEXTLINE(bugprone-exception-escape): the test then fails, with the exception's message.
int main(int argc, char** argv) {
    using namespace tickwire;
    tickwire::testing::Runners runners;
    const bool crashes = argc > 2 && std::string_view{argv[2]} == "crash";
    if (argc > 1 && std::string_view{argv[1]} == "arena") {
        tickwire::testing::play(arena::definition(), {[](Entity& avatar, const Record& input, StepInfo step) {
                                    arena::step(avatar, input, step.seconds);
                                }},
                                crashes);
    } else {
        tickwire::testing::play(runners.definition(),
                                {[](Entity& avatar, const Record& input, StepInfo step) {
                                    tickwire::testing::run(avatar, input, step.seconds);
                                }},
                                crashes);
    }
}
