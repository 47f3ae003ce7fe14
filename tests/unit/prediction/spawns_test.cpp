#include "tests/unit/prediction/yard_match.hpp"

namespace tickwire::testing::yard {
namespace {

/// What a client's scenes show of bullets.
struct BulletWatch {
    explicit BulletWatch(VirtualClient& client) {
        client.on_draw = [this](const Scene& scene) {
            for (const EntityId id : scene.spawned) spawned.push_back(id);
            for (const Entity& entity : all_of_kind(scene.despawned, bullet)) despawned.push_back(entity);
            for (const Entity& entity : all_of_kind(scene.entities, bullet))
                path.push_back(entity.get(position));
        };
    }

    std::vector<EntityId> spawned;
    std::vector<Entity> despawned;
    std::vector<Vec2> path;
};

TEST(PredictedSpawns, ABulletShowsAtOnceAndFliesToItsImpactAsTheServersOwn) {
    YardMatch match;
    match.client.hold(move, {-1, 0});
    match.run_for(3s);
    VirtualClient& spectator = match.join({.spectator = true});
    match.run_for(1s);
    const BulletWatch own{match.client};
    const BulletWatch watched{spectator};

    match.press(fire);
    match.draw_frames(1);
    ASSERT_EQ(own.spawned.size(), 1);
    EXPECT_EQ(match.client.avatar().get(other), own.spawned[0]);
    match.run_for(2s);

    EXPECT_EQ(own.spawned, watched.spawned);
    ASSERT_EQ(own.despawned.size(), 1);
    EXPECT_NEAR(own.despawned[0].get(position).x, wall_x, 1e-9);
    for (std::size_t i = 1; i < own.path.size(); ++i) {
        EXPECT_GE(own.path[i].x, own.path[i - 1].x);
        EXPECT_LT(length(own.path[i] - own.path[i - 1]), 1.2 * bullet_speed / 60);
    }
    EXPECT_EQ(match.corrections(), 0);
}

TEST(PredictedSpawns, EveryBulletOfAHeldTriggerShowsOnce) {
    YardMatch match;
    const BulletWatch watch{match.client};

    match.client.hold(fire, true);
    match.run_for(3s);
    match.client.hold(fire, false);
    match.run_for(2s);

    const int on_server = all_of_kind(match.client.scene().entities, wall).at(0).get(dents);
    EXPECT_GT(on_server, 170);
    EXPECT_EQ(watch.spawned.size(), on_server);
    EXPECT_EQ(watch.despawned.size(), on_server);
}

TEST(PredictedSpawns, ALateShotKeepsItsIdentity) {
    YardMatch match;
    match.client.hold(move, {-1, 0});
    match.run_for(3s);
    const BulletWatch watch{match.client};

    match.client.socket().uplink.stall(200ms);
    match.press(fire);
    match.run_for(3s);

    EXPECT_EQ(watch.spawned.size(), 1);
    EXPECT_EQ(watch.despawned.size(), 1);
    EXPECT_EQ(all_of_kind(match.client.scene().entities, wall).at(0).get(dents), 1);
    EXPECT_GT(match.corrections(), 0);
}

TEST(PredictedSpawns, ABulletThatTheServerRefusesVanishes) {
    struct Jammed : Yard {
        using Yard::Yard;
        void apply_input(Player& player, const Record& input) override {
            if (world.is_predicting()) Yard::apply_input(player, input);
        }
    };
    YardMatch<Jammed> match;
    const BulletWatch watch{match.client};

    match.press(fire);
    match.run_for(1s);

    EXPECT_EQ(watch.spawned.size(), 1);
    EXPECT_EQ(watch.despawned.size(), 1);
    EXPECT_TRUE(all_of_kind(match.client.scene().entities, bullet).empty());
}

TEST(PredictedSpawns, AnotherPlayersBulletIsShownThoughItLivedForOneTick) {
    YardMatch match;
    VirtualClient& second = match.add_player();
    second.hold(move, {1, 0});
    match.run_for(2s);
    const BulletWatch watch{match.client};

    ASSERT_FALSE(second.core().press(fire.name));
    match.run_for(1s);

    EXPECT_EQ(watch.spawned.size(), 1);
    ASSERT_EQ(watch.despawned.size(), 1);
    EXPECT_NEAR(watch.despawned[0].get(position).x, wall_x, 1e-9);
}

TEST(PredictedSpawns, AnotherPlayersBulletIsShownThoughItEndedBeforeThePresent) {
    YardMatch match;
    VirtualClient& second = match.add_player();
    const BulletWatch watch{match.client};

    for (int shot = 0; shot < 10; ++shot) {
        ASSERT_FALSE(second.core().press(fire.name));
        match.run_for(310ms);
    }
    match.run_for(1s);

    EXPECT_EQ(watch.spawned.size(), 10);
    EXPECT_EQ(watch.despawned.size(), 10);
    for (const Entity& shot : watch.despawned) EXPECT_NEAR(shot.get(position).x, wall_x, 1e-9);
}

TEST(PredictedRules, AreCreatedWithTheRoomsOptionsOnBothSides) {
    static std::vector<std::string> maps;
    struct Mapped : Yard {
        explicit Mapped(World& of) : Yard(of) { maps.push_back(of.options().value_or("map", "")); }
    };
    maps.clear();
    Match match{define_game<Mapped>("yard", schema)};
    match.join({.create = {{{"map", "ice"}}}}).core().set_prediction(predict<Mapped>());
    match.run_for(1s);
    EXPECT_EQ(maps, (std::vector<std::string>{"ice", "ice"}));
}

}  // namespace
}  // namespace tickwire::testing::yard
