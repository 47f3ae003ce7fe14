#include "services/simulation/room/fixed_step.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using Rooms = MatchTest;

TEST(FixedStep, LosesNoTimeToTheWorkOfATick) {
    const TimePoint start{24h * 30};
    FixedStep step{{.tick_rate = 20, .send_every = 1}, start};
    Frame ticks = 0;
    for (TimePoint now = step.deadline(); now <= start + 60s; now = std::max(now + 20ms, step.deadline())) {
        const auto due = step.advance(now);
        ticks += due.last - due.first + 1;
    }
    EXPECT_EQ(ticks, 1200);
}

TEST(FixedStep, RunsNothingBeforeItsDeadline) {
    FixedStep step{{}, TimePoint{}};
    for (Frame frame = 1; frame <= 100; ++frame) {
        const auto early = step.advance(step.deadline() - 1us);
        EXPECT_LT(early.last, early.first);
        EXPECT_EQ(step.advance(step.deadline()).last, frame);
    }
}

TEST_F(Rooms, CatchUpAtMostFiveTicksAfterAStallAndCountTheRest) {
    auto& client = joined({.smoothing = {.method = Method::interpolate, .delay = 100ms}});
    spawn_jogger();
    const auto before = match.simulation().stats();
    match.stall_simulation(2s);
    match.run_for(2s);

    EXPECT_EQ(match.simulation().stats().ticks - before.ticks, 5U);
    EXPECT_EQ(match.simulation().stats().ticks_dropped, 115U);
    match.run_for(2s);
    EXPECT_NEAR((FrameTime{game.world->frame()} - client.scene().time) * 1000 / 60, 100, 25);
}

TEST_F(Rooms, StayDueBeyondTheLimitOfOneAdvance) {
    for (const char* room : {"a", "b", "c"}) joined({.room = room});
    Simulation& simulation = match.simulation();
    const std::uint64_t before = simulation.stats().ticks;
    const TimePoint next_frame = match.now() + 16'667us;

    simulation.advance(next_frame, 2);
    EXPECT_EQ(simulation.stats().ticks - before, 2U);
    EXPECT_LE(simulation.deadline(), next_frame);
    simulation.advance(next_frame, 2);
    EXPECT_EQ(simulation.stats().ticks - before, 3U);
}

TEST_F(Rooms, OpenOnTheFirstJoinAndCloseWhenEmpty) {
    const std::size_t subscriptions = match.bus().subscription_count();
    auto& player = joined();
    auto& spectator = joined({.spectator = true});
    player.core().leave();
    match.run_for(1s);
    EXPECT_EQ(match.simulation().stats().rooms, 1U);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));

    spectator.core().leave();
    match.run_for(1s);
    EXPECT_THAT(match.notices(), ElementsAre("room runners/runners opened", "room runners/runners closed"));
    EXPECT_EQ(match.bus().subscription_count(), subscriptions);
}

TEST_F(Rooms, CanBeReopenedInTheInstantThatTheyClose) {
    auto& first = joined();
    first.core().leave();
    first.flush();
    auto& next = joined();
    EXPECT_EQ(next.scene().entities.size(), 1U);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1", "join 1"));
}

TEST_F(Rooms, OfDifferentNamesShareNothing) {
    auto& first = joined({.room = "a"});
    joined({.room = "a"});
    auto& other = joined({.room = "b"});
    EXPECT_EQ(first.scene().entities.size(), 2U);
    EXPECT_EQ(other.scene().entities.size(), 1U);
}

TEST_F(Rooms, CloseAloneWhenTheirGameThrows) {
    auto& bystander = joined({.room = "calm"});
    auto& victim = joined({.room = "doomed"});
    game.on_tick = [doomed = game.world](World& world) {
        if (&world == doomed) throw std::runtime_error("out of dice");
    };
    match.run_for(1s);

    EXPECT_THAT(victim.core().closure(), IsClosure(CloseCode::room_closed, "the game failed"));
    EXPECT_EQ(match.notices().back(), "room runners/doomed failed: out of dice");
    EXPECT_EQ(bystander.core().state(), ConnectionState::joined);
}

TEST_F(Rooms, NameAValueThatIsNotFinite) {
    joined();
    game.world->at(1).set(position, {std::nan(""), 0});
    match.run_for(1s);
    EXPECT_THAT(match.notices().back(), HasSubstr("entity 1: property 'position' of 'runner' is not finite"));
}

// Its owner gets the exact value, and could draw no snapshot that has it.
TEST_F(Rooms, NameAValueThatIsTooLargeToDraw) {
    auto& owner = joined();
    game.world->at(1).set(position, {1e200, 0});
    match.run_for(1s);
    EXPECT_THAT(match.notices().back(), HasSubstr("'position' of 'runner' is beyond 1e100"));
    EXPECT_EQ(owner.core().closure().code, CloseCode::room_closed);
}

TEST(Simulation, RefusesPlayersPastTheCapacityAndRoomsPastTheLimit) {
    Runners game;
    Match match{game.definition(1), {.max_rooms = 1}};
    match.join();
    auto& second = match.join({.room = "runners"});
    auto& spectator = match.join({.spectator = true});
    auto& elsewhere = match.connect();
    match.run_for(100ms);
    elsewhere.write(join_message([](v1::Join& join) { join.set_room("other"); }));
    match.run_for(100ms);

    EXPECT_THAT(second.core().closure(), IsClosure(CloseCode::room_full, "is full"));
    EXPECT_EQ(spectator.core().state(), ConnectionState::joined);
    EXPECT_THAT(elsewhere.closure.value(), IsClosure(CloseCode::unavailable, "too many rooms"));
}

TEST(Simulation, SendsEveryNthFrameFromTheFirstEvenAfterAMonthOfUptime) {
    Runners game;
    Match match{game.definition(), {.rates = {.tick_rate = 30, .send_every = 5}, .uptime = 24h * 30}};
    auto& client = match.join();
    match.run_for(10s);

    Frame expected = 0;
    for (const wire::Snapshot& snapshot : snapshots_in(client.socket().received))
        EXPECT_EQ(snapshot.frame, std::exchange(expected, expected + 5));
    EXPECT_EQ(expected, 305);
}

TEST(Simulation, NamesTheGameWhoseSchemaIsWrong) {
    Runners game;
    GameDefinition definition = game.definition();
    definition.schema.room = {score, score};
    EXPECT_THAT([&] { Match{definition}; },
                ::testing::ThrowsMessage<std::invalid_argument>(
                    "game 'runners': room, property 'score': the name is used twice"));
}

}  // namespace
}  // namespace tickwire::testing
