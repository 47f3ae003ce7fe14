#include "tests/unit/testing/bazaar.hpp"

namespace bazaar {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Closure refusal_of(const std::function<void()>& attempt) {
    try {
        attempt();
    } catch (const JoinError& error) {
        return {error.code, error.what()};
    }
    return {};
}

TEST_F(Kit, JoinsInOneFrameWithOptionsAndClaims) {
    const TestPlayer& ann = room.join({.options = {{"hat", "+fez"}}, .claims = {{"sub", "ann"}}});
    const TestPlayer& watcher = room.join({.spectator = true});
    EXPECT_EQ(room.world().frame(), 2);
    EXPECT_THAT(rules().calls, ElementsAre("join ann+fez"));
    EXPECT_EQ(ann.id(), 1U);
    EXPECT_EQ(watcher.id(), 0U);
    EXPECT_EQ(watcher.view().entities.size(), 1U);
    EXPECT_FALSE(ann.closure());
}

TEST_F(Kit, WaitsForALateAdmissionButNotForEver) {
    rules().on_admit = [&](const JoinRequest& request) {
        room.world().run_in_background([] {}, [request] { request.accept(); });
    };
    EXPECT_NE(room.join().avatar(), 0U);
    EXPECT_EQ(room.world().frame(), 1);

    rules().on_admit = [](const JoinRequest&) {};
    EXPECT_TRUE(is_temporary(refusal_of([&] { room.join(); }).code));
    EXPECT_NEAR(static_cast<double>(room.world().frame()), 600, 20);
}

TEST(KitPlayers, AreRefusedAsByAServer) {
    GameDefinition game = definition();
    game.capacity = 1;
    TestRoom room{game};
    const auto refusal = [&] { return refusal_of([&] { room.join(); }); };
    room.game<Bazaar>().on_admit = [](const JoinRequest& request) { request.refuse("no hat"); };
    EXPECT_EQ(refusal(), (Closure{CloseCode::refused, "no hat"}));
    room.game<Bazaar>().on_admit = nullptr;
    TestPlayer& ann = room.join();
    EXPECT_EQ(refusal().code, CloseCode::room_full);
    ann.leave();
    room.world().set_locked(true);
    EXPECT_EQ(refusal().code, CloseCode::room_locked);
}

TEST(KitPlayers, SeeEachInputInTheFrameThatFollowsIt) {
    for (const Kind& kind : {trader, trader.predicted()}) {
        GameDefinition game = definition();
        game.schema.entities = {kind};
        TestRoom room{game};
        room.game<Bazaar>().world_kind = kind;
        TestPlayer& ann = room.join();
        double expected = 0;
        for (int frame = 0; frame < 600; ++frame) {
            // Long enough still for the stream of snapshots to come to rest.
            const double stride = frame % 100 < 40 ? frame % 3 - 1 : 0;
            ann.set_input(move, {stride, 0});
            if (frame % 100 == 99) ann.press("jump");
            room.step();
            ASSERT_EQ(self_of(ann).get(position).x, expected += stride) << frame;
            ASSERT_EQ(self_of(ann).get(jumps), (frame + 1) / 100) << frame;
            ASSERT_EQ(room.game<Bazaar>().seen, FrameTime{room.world().frame() - 1});
        }
    }
}

TEST_F(Kit, ChecksAndRoundsWhatAPlayerSends) {
    TestPlayer& ann = room.join();
    ann.set_input(move, {5, 0.123456789});
    room.step();
    const Vec2 place = room.world().at(ann.avatar()).get(position);
    EXPECT_EQ(place.x, 1);
    EXPECT_NEAR(place.y, 0.12, 0.01);
    EXPECT_NE(place.y, 0.123456789);

    const auto names = [](const char* cause) {
        return ThrowsMessage<std::invalid_argument>(HasSubstr(cause));
    };
    EXPECT_THAT([&] { ann.set_input(move, {std::nan(""), 0}); }, names("move"));
    EXPECT_THAT([&] { ann.press("duck"); }, names("duck"));
    EXPECT_THAT([&] { ann.send(Record{stall}); }, names("stall"));
    EXPECT_THAT([&] { ann.request(Record{buy.args}, 0s); }, names("timeout"));
    EXPECT_THAT([&] { room.join({.spectator = true}).press("jump"); }, names("spectator"));
}

TEST_F(Kit, ShowsOnlyWhatIsInView) {
    const TestPlayer& ann = room.join();
    TestPlayer& watcher = room.join({.spectator = true});
    Entity& far = room.world().spawn(stall);
    far.set(position, {5000.123456, 0});
    room.step(1s);
    EXPECT_EQ(ann.view().find(far.id()), nullptr);
    EXPECT_EQ(watcher.view().find(far.id()), nullptr);

    watcher.set_camera({5000, 0});
    room.step();
    ASSERT_EQ(watcher.view().entities.size(), 1U);
    EXPECT_DOUBLE_EQ(watcher.view().find(far.id())->get(position).x, 5000.12);
}

TEST_F(Kit, PassesEventsBothWaysAtTheGamesPace) {
    TestPlayer& ann = room.join();
    TestPlayer& bob = room.join();
    for (int i = 0; i < 100; ++i) ann.send(record_of(chat, text, std::to_string(i)));
    room.step();
    EXPECT_EQ(bob.events().size(), 2U);
    room.step(49);
    ASSERT_EQ(bob.events().size(), 100U);
    EXPECT_EQ(bob.events().back().get(text), "99");

    bob.events().clear();
    ann.events().clear();
    room.world().send(ann.id(), record_of(chat, text, "psst"));
    room.step();
    EXPECT_EQ(ann.events().size(), 1U);
    EXPECT_TRUE(bob.events().empty());
}

TEST_F(Kit, StepsUntilARequestHasItsOutcome) {
    TestPlayer& ann = room.join();
    EXPECT_EQ(ann.request(record_of(buy.args, price, 4)).get(balance), 6);
    EXPECT_EQ(room.world().frame(), 2);
    EXPECT_THAT([&] { ann.request(record_of(buy.args, price, 7)); }, ThrowsMessage<RequestError>("too dear"));
    EXPECT_THAT([&] { ann.request(Record{buy.args}, 1s); },
                ThrowsMessage<RequestError>(HasSubstr("in time")));
    EXPECT_EQ(room.world().frame(), 63);

    rules().on_tick = [&] { room.world().kick(ann.id(), "haggling"); };
    EXPECT_THAT([&] { ann.request(Record{buy.args}); }, ThrowsMessage<RequestError>(HasSubstr("haggling")));
    EXPECT_EQ(ann.closure(), (Closure{CloseCode::kicked, "haggling"}));
    EXPECT_THROW(ann.press("jump"), std::invalid_argument);
}

TEST_F(Kit, HoldsASeatForTheGraceTime) {
    TestPlayer& ann = room.join();
    const EntityId avatar = ann.avatar();
    ann.set_input(move, {1, 0});
    ann.disconnect();
    ann.send(record_of(chat, text, "back"));
    room.world().broadcast(record_of(chat, text, "missed"));
    room.step(19s);
    EXPECT_EQ(ann.closure().value().code, CloseCode::lost);
    EXPECT_TRUE(ann.events().empty());

    ann.resume();
    EXPECT_FALSE(ann.closure());
    EXPECT_EQ(ann.avatar(), avatar);
    EXPECT_EQ(self_of(ann).get(position).x, 1);
    EXPECT_THAT(ann.events(), ElementsAre(record_of(chat, text, "missed"), record_of(chat, text, "back")));

    ann.disconnect();
    room.step(20s);
    EXPECT_EQ(rules().calls.back(), "leave");
    EXPECT_EQ(refusal_of([&] { ann.resume(); }).code, CloseCode::seat_expired);
}

TEST_F(Kit, LeavesAfterTheLastEventsAndKeepsTheRoomOpen) {
    TestPlayer& ann = room.join();
    ann.send(record_of(chat, text, "bye"));
    ann.leave();
    EXPECT_THAT(rules().calls, ElementsAre("join ", "bye", "leave"));
    EXPECT_EQ(room.world().frame(), 1);
    room.step(40s);
    EXPECT_EQ(room.join().view().entities.size(), 1U);
    EXPECT_EQ(rules().ticks, 2402);
}

}  // namespace
}  // namespace bazaar
