#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using Inputs = MatchTest;

std::uint64_t last_input(const VirtualSocket& socket) {
    return read_message(socket.received.back()).snapshot().personal().last_input();
}

TEST_F(Inputs, MoveAPlayerEquallyFarAtAnyDisplayRate) {
    for (const int rate : {30, 60, 144}) {
        auto& client = joined({}, {.latency = 20ms});
        client.frames_per_second = rate;
        match.run_for(100ms);
        client.hold(move, {1, 0});
        match.run_for(10s);
        client.hold(move, {0, 0});
        match.run_for(1s);
        EXPECT_NEAR(game.x_of(client.core().avatar()), 60, 0.1 + 1e-9) << rate;
    }
}

TEST_F(Inputs, SentTenTimesTooOftenOrOutOfRangeMoveNobodyFaster) {
    auto& cheat = raw_player();
    for (std::uint64_t sent = 0; sent < 6000; sent += 30) {
        cheat.write(inputs_message(sent + 1, 30, 500));
        match.run_for(50ms);
    }
    EXPECT_NEAR(game.x_of(1), 60, 1e-6);
    EXPECT_GT(match.simulation().stats().inputs_refused, 5000U);
}

TEST_F(Inputs, ThatAreAllZeroStillStepAndAreAcknowledged) {
    auto& player = raw_player();
    for (std::uint64_t sent = 0; sent < 60; sent += 3) {
        player.write(inputs_message(sent + 1, 3, 0));
        match.run_for(50ms);
    }
    EXPECT_EQ(game.steps, 60);
    EXPECT_EQ(last_input(player), 60U);
}

TEST_F(Inputs, ThatAreRepeatedApplyOnce) {
    auto& player = raw_player();
    for (const std::uint64_t number : {1, 2, 2, 3}) player.write(inputs_message(number, 1, 100));
    match.run_for(200ms);
    EXPECT_NEAR(game.x_of(1), 0.3, 1e-9);
    EXPECT_EQ(last_input(player), 3U);
}

TEST_F(Inputs, ThatArriveInAClumpAreCaughtUpOnWithinASecond) {
    auto& player = raw_player();
    match.run_for(500ms);
    std::uint64_t sent = 30;
    player.write(inputs_message(1, 30, 100));
    for (; sent < 90; ++sent) {
        match.run_for(16'667us);
        player.write(inputs_message(sent + 1, 1, 100));
        EXPECT_LE(game.steps, game.world->frame());
    }
    EXPECT_GE(game.steps, 88);
    match.run_for(200ms);
    EXPECT_NEAR(game.x_of(1), 9, 1e-9);
}

TEST_F(Inputs, OverAJitteryLinkStillMoveThePlayerEvenly) {
    auto& client = joined({}, {.latency = 75ms, .jitter = 30ms});
    match.run_for(5s);
    int uneven_ticks = 0;
    game.on_tick = [&, before = game.steps](World&) mutable {
        if (game.steps - std::exchange(before, game.steps) != 1) ++uneven_ticks;
    };
    client.hold(move, {1, 0});
    match.run_for(20s);
    EXPECT_LT(uneven_ticks, 1200 / 50);
}

TEST_F(Inputs, OfAQuietPlayerBecomeNeutralAfterHalfASecond) {
    raw_player().write(inputs_message(1, 1, 100));
    match.run_for(1s);
    EXPECT_EQ(game.steps, 30);
    EXPECT_NEAR(game.x_of(1), 0.1, 1e-9);
}

TEST_F(Inputs, ThatAreNotFiniteAreRefusedAndHugeOnesClamped) {
    auto& client = joined();
    client.hold(move, {1e38, 0});
    Record input{client.core().room()->schema.input};
    for (const double bad : {std::nan(""), unbounded}) {
        input.set(move, {bad, 0});
        EXPECT_EQ(client.core().set_input(input).value().message,
                  "the input's property 'move' is not finite");
    }
    match.run_for(1s);
    EXPECT_NEAR(game.x_of(1), run_speed, 0.4);
}

}  // namespace
}  // namespace tickwire::testing
