#include "tests/unit/testing/bazaar.hpp"

#include <thread>

namespace bazaar {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Has no tick, so a server lets it sleep.
struct Idle : Game {
    explicit Idle(World& /*world*/) {}
};

TEST_F(Kit, StepsExactlyTheFramesAskedFor) {
    EXPECT_EQ(room.world().frame(), 0);
    room.step(7);
    room.step(0);
    EXPECT_EQ(room.world().frame(), 7);
    room.step(1s);
    EXPECT_EQ(room.world().frame(), 67);
    room.step(17ms);
    EXPECT_EQ(rules().ticks, 69);
    EXPECT_THROW(room.step(-1), std::logic_error);
}

TEST(KitRoom, CountsTheFramesOfARoomThatWouldSleep) {
    TestRoom room{define_game<Idle>("idle", {.room = {price}})};
    const TestPlayer& ann = room.join();
    room.step(15s);
    EXPECT_EQ(room.world().frame(), 901);
    room.world().room().set(price, 4);
    room.step();
    EXPECT_EQ(ann.view().room.get(price), 4);
    EXPECT_THAT([&] { (void)room.save(); }, ThrowsMessage<std::logic_error>(HasSubstr("saves nothing")));
    EXPECT_THROW((void)room.game<Bazaar>(), std::logic_error);
}

TEST(KitRoom, KeepsInStepAtAnyTickRate) {
    for (const int rate : {1, 7, 1000}) {
        GameDefinition game = definition();
        game.rates = {.tick_rate = rate, .send_every = rate};
        TestRoom room{game};
        TestPlayer& ann = room.join();
        ann.set_input(move, {1, 0});
        for (int frame = 1; frame <= 100; ++frame) {
            room.step();
            ASSERT_EQ(self_of(ann).get(position).x, frame) << rate;
        }
    }
}

TEST(KitRoom, IsCreatedWithItsOptionsOrRefusedWithTheCause) {
    GameDefinition game = definition();
    game.clients_create_rooms = false;
    game.check_options = [](const TextMap& options) {
        return options.contains("map") ? std::nullopt : std::optional<std::string>{"name a map"};
    };
    TestRoom room{game, {.options = {{"map", "souk"}}, .name = "north", .tick_rate = 20}};
    room.join();
    EXPECT_EQ(room.world().options().at("map"), "souk");
    EXPECT_EQ(room.world().room_name(), "north");
    EXPECT_EQ(room.world().rates().tick_rate, 20);

    const auto refuses = [](const char* cause) {
        return ThrowsMessage<std::invalid_argument>(HasSubstr(cause));
    };
    EXPECT_THAT([&] { TestRoom{game}.step(); }, refuses("name a map"));
    EXPECT_THAT([&] { TestRoom(game, {.name = "a room"}).step(); }, refuses("room name"));
    EXPECT_THAT([&] { TestRoom(game, {.tick_rate = 0}).step(); }, refuses("tick rate"));
    game.schema.entities.push_back(trader);
    EXPECT_THAT([&] { TestRoom{game}.step(); }, refuses("trader"));
}

TEST(KitRoom, GivesTheSameRandomNumbersToTheSameName) {
    const auto first_number = [](const char* name) {
        TestRoom room{definition(), {.name = name}};
        return room.world().random();
    };
    EXPECT_EQ(first_number("a"), first_number("a"));
    EXPECT_NE(first_number("a"), first_number("b"));
}

TEST_F(Kit, FiresTimersInTheirFrame) {
    room.world().set_timer("bell", 1s);
    room.step(2s);
    EXPECT_THAT(rules().calls, ElementsAre("bell at 60"));
}

TEST_F(Kit, FinishesBackgroundWorkOnTheTestsThreadBeforeTheNextFrame) {
    std::vector<Frame> finished;
    std::function<void()> start = [&] {
        room.world().run_in_background([] { return std::this_thread::get_id(); },
                                       [&](std::thread::id worker) {
                                           EXPECT_EQ(worker, std::this_thread::get_id());
                                           finished.push_back(room.world().frame());
                                           start();
                                       });
    };
    start();
    room.step(3);
    EXPECT_THAT(finished, ElementsAre(0, 1, 2));
}

TEST_F(Kit, PassesOnTheRulesOwnExceptionAndCloses) {
    struct Bankrupt {};
    const TestPlayer& ann = room.join();
    rules().on_tick = [] { throw Bankrupt{}; };
    EXPECT_THROW(room.step(10), Bankrupt);
    EXPECT_EQ(room.world().frame(), 2);
    EXPECT_EQ(ann.closure().value().code, CloseCode::room_closed);
    EXPECT_THROW(room.join(), JoinError);
    EXPECT_THROW((void)room.save(), std::logic_error);
}

TEST(KitRoom, PassesOnExceptionsFromCreatingAdmittingAndBackgroundWork) {
    GameDefinition game = definition();
    game.create = [](World&) -> std::unique_ptr<Game> { throw std::range_error("no map"); };
    EXPECT_THROW(TestRoom{game}, std::range_error);

    TestRoom admitting{definition()};
    admitting.game<Bazaar>().on_admit = [](const JoinRequest&) { throw std::range_error("no list"); };
    EXPECT_THROW(admitting.join(), std::range_error);

    TestRoom working{definition()};
    working.world().run_in_background([] { throw std::range_error("no database"); }, [] {});
    EXPECT_THROW(working.step(), std::range_error);
}

TEST_F(Kit, NamesAValueThatCannotBeSent) {
    EXPECT_THAT(
        [&] {
            room.world().spawn(stall).set(position, {std::nan(""), 0});
            room.step();
        },
        ThrowsMessage<std::exception>(HasSubstr("position")));
}

TEST_F(Kit, ShowsTheLastFrameOfARoomThatCloses) {
    const TestPlayer& ann = room.join();
    rules().on_tick = [&] {
        room.world().room().set(price, 9);
        room.world().close("sold out");
    };
    room.step(5);
    EXPECT_EQ(ann.closure(), (Closure{CloseCode::room_closed, "sold out"}));
    EXPECT_EQ(ann.view().room.get(price), 9);
    EXPECT_EQ(rules().ticks, 2);
}

TEST_F(Kit, RestoresNewRulesWithTheirTimersAndSeats) {
    TestPlayer& ann = room.join();
    const TestPlayer& watcher = room.join({.spectator = true});
    const PlayerId id = ann.id();
    room.world().set_timer("bell", 1s);
    ann.set_input(move, {1, 0});
    room.step(8);
    const std::string saved = room.save();

    for (int round = 0; round < 3; ++round) {
        room.restore(saved);
        EXPECT_EQ(room.world().frame(), 10);
        EXPECT_EQ(rules().ticks, 10);
        EXPECT_EQ(watcher.view().find(ann.avatar())->get(position).x, 8);
        room.step(60);
        EXPECT_EQ(ann.id(), id);
        EXPECT_EQ(self_of(ann).get(position).x, 68);
        EXPECT_THAT(rules().calls, ElementsAre("bell at 62"));
    }
}

TEST_F(Kit, SeatsAfreshAPlayerWhoCameAfterTheSave) {
    const std::string saved = room.save();
    const TestPlayer& ann = room.join({.claims = {{"sub", "ann"}}});
    room.restore(saved);
    EXPECT_THAT(rules().calls, ElementsAre("join ann"));
    EXPECT_EQ(self_of(ann).get(gold), 10);
}

TEST_F(Kit, StaysAsItWasIfASaveCannotBeRestored) {
    TestPlayer& ann = room.join();
    rules().ticks = -5;
    std::string saved = room.save();
    EXPECT_THROW(room.restore(saved), std::out_of_range);
    saved.back() ^= 1;
    EXPECT_THROW(room.restore(saved), std::runtime_error);
    EXPECT_THROW(room.restore(""), std::runtime_error);

    ann.press("jump");
    room.step();
    EXPECT_EQ(rules().ticks, -4);
    EXPECT_EQ(self_of(ann).get(jumps), 1);
}

TEST(KitRoom, WakesAClosedPersistentRoomInANewerBuild) {
    GameDefinition game = definition();
    game.persistent = true;
    TestRoom room{game};
    room.join();
    room.world().room().set(price, 7);
    room.world().close("night");
    room.step(5);

    game.schema.room = {price, text};
    TestRoom newer{game};
    newer.restore(room.save());
    EXPECT_EQ(newer.join().view().room.get(price), 7);
    EXPECT_EQ(newer.world().entities().size(), 1U);
}

}  // namespace
}  // namespace bazaar
