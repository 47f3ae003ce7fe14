#include "tests/unit/match/fixture.hpp"

#include <random>

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;

constexpr double radius = 50;

GameDefinition with_view(GameDefinition game) {
    game.schema.view.radius = radius;
    return game;
}

/// A spectator at the origin, and a log of who comes and goes in its scenes.
class Views : public ::testing::Test {
protected:
    void SetUp() override {
        viewer.on_draw = [this](const Scene& scene) {
            for (const EntityId id : scene.spawned)
                log.push_back("enter " + std::to_string(id) + " hp " +
                              std::to_string(scene.find(id)->get(health)));
            for (const Entity& entity : scene.left_view)
                log.push_back("leave " + std::to_string(entity.id()));
            for (const Entity& entity : scene.despawned)
                log.push_back("destroy " + std::to_string(entity.id()));
        };
        settle();
    }

    Entity& spawn_at(Vec2 place) {
        Entity& entity = game.world->spawn(runner);
        entity.set(position, place);
        settle();
        return entity;
    }

    void look_from(Vec2 place) {
        ASSERT_FALSE(viewer.core().set_camera(place));
        settle();
    }

    void settle() { match.run_for(400ms); }

    Runners game;
    Match match{with_view(game.definition())};
    VirtualClient& viewer = match.join({.spectator = true, .smoothing = {.method = Method::interpolate}});
    std::vector<std::string> log;
};

TEST_F(Views, ShowAnEntityWholeEachTimeThatItComesIntoView) {
    Entity& chest = spawn_at({500, 0});
    chest.set(health, 73);
    chest.set(items, {"rope"});
    look_from({440, 0});
    look_from({460, 0});
    look_from({440, 0});
    chest.set(health, 20);
    look_from({460, 0});

    EXPECT_THAT(log, ElementsAre("enter 1 hp 73", "leave 1", "enter 1 hp 20"));
    EXPECT_THAT(viewer.scene().find(1)->get(items), ElementsAre("rope"));
}

TEST_F(Views, TellLeavingFromBeingDestroyed) {
    Entity& walker = spawn_at({49, 0});
    Entity& jumper = spawn_at({1, 0});
    spawn_at({0, 49});
    walker.set(position, {60, 0});
    settle();
    jumper.set(position, {9000, 0});
    settle();
    game.world->despawn(3);
    game.world->despawn(1);
    settle();
    EXPECT_THAT(std::span{log}.subspan(3), ElementsAre("leave 1", "leave 2", "destroy 3"));
}

TEST_F(Views, KeepAnEntityThatWobblesOnTheEdge) {
    Entity& wobbler = spawn_at({50.1, 0});
    EXPECT_THAT(log, IsEmpty());
    for (int i = 0; i < 200; ++i) {
        wobbler.set(position, {i % 2 == 0 ? 49.9 : 50.1, 0});
        match.run_for(50ms);
    }
    EXPECT_THAT(log, ElementsAre("enter 1 hp 0"));
}

TEST_F(Views, DrawAnEntityEvenlyAcrossCells) {
    Entity& jogger = spawn_at({-48, -1});
    game.on_tick = [&](World&) { jogger.set(position, jogger.get(position) + Vec2{0.1, 0.002}); };
    match.run_for(1s);
    for (double x = viewer.scene().find(1)->get(position).x; x < 45;) {
        match.run_for(100ms);
        const double before = std::exchange(x, viewer.scene().find(1)->get(position).x);
        ASSERT_NEAR(x - before, 0.6, 0.02) << "at " << x;
    }
    EXPECT_THAT(log, ElementsAre("enter 1 hp 0"));
}

TEST_F(Views, ShowWhatIsMarkedAlwaysVisibleFromAnywhereAndAfterACrash) {
    game.saves = true;
    match.add_simulation();
    spawn_at({9000, 9000});
    game.world->set_always_visible(1, true);
    match.run_for(3s);
    match.crash_simulation(0);
    match.run_for(3s);
    EXPECT_THAT(log, ElementsAre("enter 1 hp 0"));

    game.world->set_always_visible(1, false);
    settle();
    EXPECT_EQ(log.back(), "leave 1");
}

TEST_F(Views, FollowAPlayersAvatarAndSendNothingThatIsFarFromIt) {
    spawn_at({0, 0}).set(items, {std::string(2000, 'i')});
    game.on_join = [this](Player& player) { game.world->at(player.avatar).set(position, {200, 0}); };
    VirtualSocket& player = match.connect();
    player.write(join_message());
    settle();
    v1::ClientMessage peek;
    peek.mutable_update()->mutable_camera()->Resize(2, 0);
    player.write(peek.SerializeAsString());
    settle();

    EXPECT_GT(player.received.size(), 10U);
    for (const std::string& message : player.received) EXPECT_LT(message.size(), 1000U);
}

TEST_F(Views, RefusePlainStatesToAPlayerAndACameraThatIsNotFinite) {
    VirtualSocket& player = match.connect();
    player.write(join_message([](v1::Join& join) { join.set_plain_states(true); }));
    v1::ClientMessage lost;
    lost.mutable_update()->mutable_camera()->Resize(2, std::nan(""));
    viewer.socket().write(lost.SerializeAsString());
    settle();
    EXPECT_THAT(player.closure.value(), IsClosure(CloseCode::refused, "out of view"));
    EXPECT_THAT(viewer.core().closure(), IsClosure(CloseCode::malformed_message, "two finite numbers"));
}

TEST_F(Views, CodeEachCellOnceHoweverManySeeIt) {
    for (int i = -4; i <= 4; ++i) spawn_at({i * 12.0, i * 5.0});
    const auto coded_in_a_second = [&] {
        const auto before = match.gateway().stats().snapshots_coded;
        match.run_for(1s);
        return match.gateway().stats().snapshots_coded - before;
    };
    const auto for_one = coded_in_a_second();
    for (int i = 0; i < 20; ++i) match.join({.spectator = true});
    settle();
    EXPECT_EQ(coded_in_a_second(), for_one);
}

TEST_F(Views, MatchTheExactCircleAfterAnyMovesAndStalls) {
    std::mt19937 random{7};
    const auto anywhere = [&](double reach) {
        std::uniform_real_distribution<double> coordinate{-reach, reach};
        return Vec2{coordinate(random), coordinate(random)};
    };
    for (int i = 0; i < 150; ++i) game.world->spawn(runner).set(position, anywhere(150));
    for (int round = 0; round < 12; ++round) {
        game.on_tick = [&](World& world) {
            for (const auto& [id, entity] : world.entities())
                world.at(id).set(position, entity.get(position) + anywhere(2));
        };
        const Vec2 camera = anywhere(120);
        if (round % 3 == 0) viewer.socket().downlink.stall(1s);
        look_from(camera);
        game.on_tick = nullptr;
        match.run_for(1500ms);

        for (const auto& [id, entity] : game.world->entities()) {
            const double distance = length(entity.get(position) - camera);
            const Entity* drawn = viewer.scene().find(id);
            ASSERT_TRUE(drawn != nullptr ? distance < 55.1 : distance > 49.9) << id << " at " << distance;
            if (drawn != nullptr) ASSERT_LT(length(drawn->get(position) - entity.get(position)), 0.01);
        }
    }
    EXPECT_EQ(viewer.core().stats().keyframes_requested, 0U);
}

TEST(View, NamesWhatIsWrongWithIt) {
    const auto error_of = [](View view) {
        return check(Schema{.entities = {runner}, .view = std::move(view)});
    };
    EXPECT_THAT(error_of({-1}).value().message, HasSubstr("must be positive"));
    EXPECT_THAT(error_of({5, "health"}).value().message, HasSubstr("vec2 or vec3"));
    EXPECT_THAT(error_of({5, "place"}).value().message, HasSubstr("with the property 'place'"));
}

}  // namespace
}  // namespace tickwire::testing
