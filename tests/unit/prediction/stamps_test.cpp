#include "services/simulation/players/input_schedule.hpp"
#include "tests/unit/prediction/yard_match.hpp"

namespace tickwire::testing::yard {
namespace {

class Schedule : public ::testing::Test {
protected:
    /// An input that arrives before the frame `next`.
    std::size_t push(Frame stamp, double x, Frame next, bool presses_kick = false) {
        PlayerInput input{{Record{schema.input}, stamp}};
        input.values.set(move, {x, 0});
        input.values.set(kick, presses_kick);
        if (presses_kick) input.presses = {static_cast<std::uint32_t>(schema.input.find(kick.name)->offset)};
        return schedule.push(++number, std::move(input), next);
    }

    InputSchedule schedule{Rates{}, Record{schema.input}, 0};
    std::uint64_t number = 0;
};

TEST_F(Schedule, KeepsAnEarlyInputForItsFrame) {
    push(102, 1, 100);

    EXPECT_EQ(schedule.take(101).values.get(move).x, 0);
    EXPECT_EQ(schedule.take(102).values.get(move).x, 1);
    EXPECT_EQ(schedule.take_lateness(), -2);
}

TEST_F(Schedule, HoldsValuesButNoPressForHalfASecond) {
    push(100, 1, 100, true);

    EXPECT_TRUE(schedule.take(100).values.get(kick));
    for (Frame frame = 101; frame <= 130; ++frame) {
        const Record stand_in = schedule.take(frame).values;
        EXPECT_EQ(stand_in.get(move).x, 1);
        EXPECT_FALSE(stand_in.get(kick));
    }
    EXPECT_EQ(schedule.take(131).values.get(move).x, 0);
}

TEST_F(Schedule, GivesEachLatePressAFrameAndPassesOverOtherLateInputs) {
    for (Frame stamp = 100; stamp <= 108; ++stamp)
        push(stamp, static_cast<double>(stamp - 100) / 10, 106, stamp == 101 || stamp == 103);

    EXPECT_EQ(schedule.take(106).stamp, 101);
    EXPECT_EQ(schedule.take(107).stamp, 103);
    EXPECT_EQ(schedule.take(108).values.get(move).x, 0.8);
    EXPECT_EQ(schedule.take_lateness(), 6);
}

TEST_F(Schedule, AppliesUnstampedInputsOneAfterAnother) {
    push(0, 0.1, 100);
    push(0, 0.2, 100);

    EXPECT_EQ(schedule.take(100).values.get(move).x, 0.1);
    EXPECT_EQ(schedule.take(101).values.get(move).x, 0.2);
}

TEST_F(Schedule, BoundsWhatWaitsWhateverTheStamps) {
    std::size_t dropped = 0;
    for (int i = 0; i < 1000; ++i) dropped += push(Frame{1} << 50U, 1, 100);

    EXPECT_EQ(schedule.depth(), 120);
    EXPECT_EQ(dropped, 880);
    EXPECT_EQ(schedule.take(220).values.get(move).x, 1);
}

TEST(StampedInputs, CannotMoveAPlayerFasterThanRealTime) {
    YardMatch match;
    VirtualClient& spectator = match.join({.spectator = true});
    match.client.hold(move, {1, 0});
    for (int i = 0; i < 5; ++i) {
        match.client.socket().uplink.stall(400ms);
        match.run_for(1s);
    }

    EXPECT_LE(place_of(spectator.scene(), runner).x, 5 * run_speed);
    EXPECT_GT(place_of(spectator.scene(), runner).x, 4 * run_speed);
}

TEST(StampedInputs, ThatChangeAreInTimeHoweverLongOthersWaitForTheirBatch) {
    YardMatch match;
    match.client.core().leave();
    VirtualClient& patient = match.join({.batch_interval = 150ms}, far_link);
    patient.core().set_prediction(predict<Yard>());
    match.run_for(3s);
    const std::uint64_t corrections = patient.core().stats().corrections;

    match.play_for(10s, patient);

    EXPECT_EQ(patient.core().stats().corrections, corrections);
}

TEST(StampedInputs, ThatRepeatGoTenTimesASecondAndMoveThePlayerEvenly) {
    for (const int rate : {60, 144}) {
        YardMatch match;
        match.client.frames_per_second = rate;
        VirtualClient& spectator = match.join({.spectator = true});
        match.client.hold(move, {1, 0});
        match.run_for(2s);
        const std::size_t written = match.client.socket().written;
        const std::uint64_t corrections = match.corrections();
        const double start = place_of(spectator.scene(), runner).x;

        match.run_for(5s);

        EXPECT_NEAR(static_cast<double>(match.client.socket().written - written), 55, 6) << rate;
        EXPECT_EQ(match.corrections(), corrections) << rate;
        EXPECT_NEAR(place_of(spectator.scene(), runner).x - start, 5 * run_speed, 0.1) << rate;
    }
}

TEST(StampedInputs, ThatWaitOutlastAStallOfTheUplink) {
    YardMatch match;
    match.client.hold(move, {1, 0});
    match.run_for(1s);
    const std::uint64_t corrections = match.corrections();

    for (int i = 0; i < 6; ++i) {
        match.client.socket().uplink.stall(300ms);
        match.run_for(1017ms);
    }

    EXPECT_EQ(match.corrections(), corrections);
}

TEST(StampedInputs, ThatTheServerStoodInForAreNotReplayedByTheAvatarsStep) {
    YardMatch match;
    match.client.core().set_prediction({.step = [](Entity& avatar, const Record& input, StepInfo step) {
        avatar.set(position, avatar.get(position) + input.get(move) * (run_speed * step.seconds));
    }});
    match.run_for(1s);
    const std::uint64_t corrections = match.corrections();

    match.play_for(10s, match.client);

    EXPECT_EQ(match.corrections(), corrections);
}

TEST(StampedInputs, DoNotWaitWhileAHeldTriggerTellsOfTheScreen) {
    static constexpr Field<Vec2> aim{"aim"};
    struct Range : Yard {
        using Yard::Yard;
        void tick() override { target.set(position, {0.1 * static_cast<double>(world.frame()), 0}); }
        Entity& target = world.spawn(wall);
    };
    Schema aimed = schema;
    aimed.input = {move, kick, fire, ride, drive, aim};
    Match match{define_game<Range>("range", aimed)};
    VirtualClient& client = match.join({.smoothing = {.method = Method::lerp}}, far_link);
    match.run_for(1s);
    client.hold(aim, {20, 0});
    const auto messages_a_second = [&](bool is_held) {
        client.hold(ride, is_held);
        match.run_for(3s);
        const std::size_t written = client.socket().written;
        match.run_for(2s);
        return (client.socket().written - written) / 2;
    };

    EXPECT_LE(messages_a_second(false), 12);
    EXPECT_GE(messages_a_second(true), 29);
}

TEST(StampedInputs, TellTheAvatarsStepItsFrameInAnyGame) {
    static constexpr Field<double> clock{"clock"};
    for (const bool is_predicted : {false, true}) {
        const Kind plain{"watch", {clock}};
        const Kind watch = is_predicted ? plain.predicted() : plain;
        struct Watches : Game {
            Watches(World& of, Kind its) : world(of), kind(std::move(its)) {}
            void join(Player& player) override { player.avatar = world.spawn(kind, player.id).id(); }
            void apply_input(Player& player, const Record& /*input*/) override {
                world.at(player.avatar).set(clock, static_cast<double>(world.frame()));
            }
            World& world;
            Kind kind;
        };
        Match match{{"watches", {.entities = {watch}, .input = {move}}, [&](World& world) {
                         return std::make_unique<Watches>(world, watch);
                     }}};
        VirtualClient& client = match.join({}, {.latency = 60ms});
        client.core().set_prediction({.step = [](Entity& avatar, const Record&, StepInfo step) {
            avatar.set(clock, static_cast<double>(step.frame));
        }});
        match.run_for(5s);
        const std::uint64_t corrections = client.core().stats().corrections;
        match.run_for(5s);

        EXPECT_GT(client.avatar().get(clock), 590);
        EXPECT_EQ(client.core().stats().corrections, corrections) << is_predicted;
    }
}

}  // namespace
}  // namespace tickwire::testing::yard
