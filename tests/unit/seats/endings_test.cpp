// How the life of an entity ends on a client's screen.

#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/fixture.hpp"

#include <tickwire/limits.hpp>

#include <map>

namespace tickwire::testing::endings {
namespace {

/// What one client's scenes have shown of each entity.
struct Lives {
    struct Life {
        int spawns = 0;
        /// Its x in each scene, by the scene's time in frames.
        std::vector<std::pair<double, double>> path;
        std::optional<Entity> despawned;
        /// It despawned in a scene with a note of its id.
        bool has_impact = false;
    };

    explicit Lives(VirtualClient& watcher) : client(watcher) {
        client.on_draw = [this](const Scene& scene) {
            for (const EntityId id : scene.spawned) ++of[id].spawns;
            for (const Entity& entity : scene.entities)
                of[entity.id()].path.emplace_back(scene.time - FrameTime{}, entity.get(position).x);
            for (const Entity& entity : scene.despawned) {
                of[entity.id()].despawned = entity;
                of[entity.id()].has_impact =
                    std::ranges::count(scene.events, note_of(static_cast<int>(entity.id()))) > 0;
            }
        };
    }
    ~Lives() { client.on_draw = nullptr; }

    VirtualClient& client;
    std::map<EntityId, Life> of;
};

class Endings : public MatchTest {
protected:
    struct Shot {
        int range = 0;
        Frame ended = 0;
    };

    /// Fires a bullet for each range, 7 ticks apart. A bullet flies 1 m in each tick, and a note marks its
    /// impact.
    void fire_bullets(std::vector<int> ranges, Duration duration) {
        game.on_tick = [&](World& world) {
            if (world.frame() % 7 == 0 && shots.size() < ranges.size()) {
                const int range = ranges[shots.size()];
                shots[world.spawn(runner).id()].range = range;
            }
            for (auto& [id, shot] : shots) {
                Entity* bullet = world.find(id);
                if (bullet == nullptr) continue;
                bullet->set(position, bullet->get(position) + Vec2{1, 0});
                if (bullet->get(position).x < shot.range) continue;
                bullet->set(items, {"spent"});
                world.broadcast(note_of(static_cast<int>(id)));
                world.despawn(id);
                shot.ended = world.frame();
            }
        };
        match.run_for(duration);
        game.on_tick = nullptr;
    }

    void expect_whole_lives(Lives& lives) {
        for (const auto& [id, shot] : shots) {
            SCOPED_TRACE("range " + std::to_string(shot.range));
            const Lives::Life& life = lives.of[id];
            ASSERT_EQ(life.spawns, 1);
            ASSERT_TRUE(life.despawned);
            EXPECT_EQ(life.path.back().second, shot.range);
            EXPECT_EQ(life.despawned->get(position).x, shot.range);
            EXPECT_THAT(life.despawned->get(items), ElementsAre("spent"));
            EXPECT_TRUE(life.has_impact);
        }
    }

    EntityId flash(int points = 0) {
        Entity& entity = game.world->spawn(runner);
        const EntityId id = entity.id();
        entity.set(health, points);
        game.world->despawn(id);
        return id;
    }

    std::map<EntityId, Shot> shots;
};

TEST_F(Endings, EachBriefEntityIsSpawnedAndDespawnedAtAnyFrameRate) {
    std::deque<Lives> watchers;
    for (const int rate : {1, 7, 20, 60, 240}) {
        watchers.emplace_back(joined({.spectator = true})).client.frames_per_second = rate;
    }
    match.run_for(1s);
    fire_bullets({1, 1, 1, 2, 2, 2, 3, 3, 3, 5, 5, 5}, 5s);
    for (Lives& lives : watchers) {
        SCOPED_TRACE(std::to_string(lives.client.frames_per_second) + " frames a second");
        expect_whole_lives(lives);
    }
}

TEST_F(Endings, ABulletIsLastDrawnAtItsImpactUnderEveryMethod) {
    std::deque<Lives> watchers;
    for (const Method method : {Method::automatic, Method::interpolate, Method::spline, Method::reckon,
                                Method::lerp, Method::queue})
        watchers.emplace_back(
            joined({.spectator = true, .smoothing = {.method = method}}, {.latency = 30ms}));
    fire_bullets({20, 20, 20, 21, 22, 23}, 2s);
    for (std::size_t i = 0; i < watchers.size(); ++i) {
        SCOPED_TRACE("method " + std::to_string(i));
        expect_whole_lives(watchers[i]);
    }
}

TEST_F(Endings, ABulletKeepsItsSpeedUntilTheMomentOfItsImpact) {
    Lives lives{joined({.spectator = true, .smoothing = {.method = Method::interpolate}})};
    lives.client.frames_per_second = 240;
    match.run_for(1s);
    fire_bullets({4, 4, 4, 20, 20, 20}, 2s);
    for (const auto& [id, shot] : shots) {
        ASSERT_FALSE(lives.of[id].path.empty());
        for (const auto& [time, x] : lives.of[id].path)
            EXPECT_NEAR(x, shot.range - std::max(static_cast<double>(shot.ended) - time, 0.0), 1e-6);
    }
}

TEST_F(Endings, ListenersHearOfBriefEntitiesAndOfLastValues) {
    ClientCore& core = joined({.spectator = true}).core();
    const EntityId old = game.world->spawn(runner).id();
    core.listen({.state = true});
    match.run_for(200ms);
    ASSERT_EQ(core.take_news().added.size(), 1U);

    game.world->at(old).set(health, 1);
    game.world->despawn(old);
    flash(2);
    match.run_for(200ms);
    std::vector<std::pair<int, bool>> heard;
    for (const auto& [entity, is_destroyed, is_brief, properties] : core.take_news().removed) {
        EXPECT_TRUE(is_destroyed);
        heard.emplace_back(entity.get(health), is_brief);
    }
    EXPECT_THAT(heard, ElementsAre(std::pair{1, false}, std::pair{2, true}));
}

TEST_F(Endings, AHiddenTabComesBackToThePresent) {
    Lives lives{joined({.spectator = true})};
    const EntityId old = spawn_jogger();
    match.run_for(500ms);
    lives.client.is_hidden = true;
    match.run_for(500ms);
    const double last_x = game.x_of(old);
    game.world->despawn(old);
    const EntityId brief = flash();
    match.run_for(5s);

    const std::size_t scenes = lives.of[old].path.size();
    lives.client.is_hidden = false;
    match.run_for(200ms);
    EXPECT_FALSE(lives.of.contains(brief));
    EXPECT_EQ(lives.of[old].path.size(), scenes);
    EXPECT_NEAR(lives.of[old].despawned.value().get(position).x, last_x, 0.01);
}

TEST_F(Endings, OnlyTheOwnerGetsTheLastValueOfASecret) {
    Lives owner{joined()};
    Lives other{joined()};
    Entity& entity = game.world->spawn(runner, owner.client.core().room()->player);
    const EntityId id = entity.id();
    entity.set(secret, "ace");
    game.world->despawn(id);
    match.run_for(500ms);
    EXPECT_EQ(owner.of[id].despawned.value().get(secret), "ace");
    EXPECT_EQ(other.of[id].despawned.value().get(secret), "");
}

TEST_F(Endings, ASnapshotCarriesABoundedNumberOfThem) {
    Lives lives{joined({.spectator = true})};
    for (std::size_t i = 0; i < limits::endings + 100; ++i) flash();
    match.run_for(300ms);
    EXPECT_EQ(lives.of.size(), limits::endings);
    EXPECT_THAT(lives.client.scene().entities, ::testing::IsEmpty());
}

TEST_F(Endings, AnEntityWhoseValuesCannotBeSentJustDespawns) {
    Lives lives{joined({.spectator = true})};
    Entity& entity = game.world->spawn(runner);
    const EntityId id = entity.id();
    match.run_for(300ms);
    entity.numbers()[0] = std::numeric_limits<double>::quiet_NaN();
    game.world->despawn(id);
    match.run_for(300ms);
    EXPECT_EQ(lives.of[id].despawned.value().get(position).x, 0);
}

TEST_F(Endings, ClientsOfTheFirstReleaseAndOfPlainStatesGetNone) {
    std::array<std::vector<v1::Snapshot>, 2> received;
    for (const bool is_plain : {false, true}) {
        VirtualSocket& socket = match.connect();
        socket.on_message = [&snapshots = received.at(is_plain ? 1 : 0)](const std::string& bytes) {
            if (const auto message = read_message(bytes); message.has_snapshot())
                snapshots.push_back(message.snapshot());
        };
        socket.write(join_message([&](v1::Join& join) {
            join.set_spectator(true);
            join.set_plain_states(is_plain);
            join.set_capabilities(is_plain ? capability::all : 0);
        }));
    }
    match.run_for(150ms);
    const std::string empty_delta = received[0].back().chunks(0);
    received = {};
    flash(5);
    match.run_for(150ms);
    ASSERT_GE(std::min(received[0].size(), received[1].size()), 2U);
    for (const v1::Snapshot& snapshot : received[0]) EXPECT_EQ(snapshot.chunks(0), empty_delta);
    for (const v1::Snapshot& snapshot : received[1]) EXPECT_EQ(snapshot.state().entities_size(), 0);
}

TEST_F(Endings, NeitherRewindingNorACheckpointHasAnEndedEntity) {
    game.saves = true;
    match.add_simulation();
    Lives lives{joined({.spectator = true})};
    flash();
    const EntityId id = flash();
    match.run_for(200ms);
    for (Frame age = 0; age < 15; ++age)
        EXPECT_THAT(game.world->rewind(FrameTime{game.world->frame() - age}), ::testing::IsEmpty());

    flash();
    match.drain_simulation(0);
    match.drain_simulation(1);
    match.add_simulation();
    match.run_for(5s);
    EXPECT_GT(game.restored_at, 0);
    EXPECT_THAT(game.world->entities(), ::testing::IsEmpty());
    EXPECT_EQ(lives.of[id].spawns, 1);
}

/// A player sees the entities with an even health. The rules keep no note of entities with a health of 4.
class Fog final : public Game {
public:
    explicit Fog(World& world) : world_(world) {}

    void join(Player& player) override { player.groups = {"red"}; }
    bool can_see(const Player& /*player*/, const Entity& entity) override {
        const int points = entity.get(health);
        return (points == 4 ? world_.at(entity.id()).get(health) : points) % 2 == 0;
    }

private:
    World& world_;
};

TEST(HiddenEndings, ReachOnlyThoseWhoMaySeeThem) {
    const Kind ward{"ward", {position, health}, Audience::group};
    for (const View& view : {View{}, View{.radius = 10}}) {
        World* world = nullptr;
        Match match{{"runners", {.entities = {runner, ward}, .view = view}, [&](World& opened) {
                         world = &opened;
                         return std::make_unique<Fog>(opened);
                     }}};
        Lives lives{match.join()};
        match.run_for(300ms);
        const auto flash = [&](const Kind& kind, int points, const std::string& group, double x = 0) {
            Entity& entity = world->spawn(kind);
            entity.set(health, points);
            entity.set(position, {x, 0});
            world->set_group(entity.id(), group);
            world->despawn(entity.id());
        };
        flash(runner, 2, "");
        flash(runner, 3, "");
        flash(runner, 4, "");
        flash(ward, 5, "red");
        flash(ward, 6, "blue");
        flash(ward, 7, "red", 10.5);
        match.run_for(500ms);

        std::vector<int> seen;
        for (const auto& [id, life] : lives.of) seen.push_back(life.despawned.value().get(health));
        EXPECT_EQ(seen, (view.radius > 0 ? std::vector{2, 5} : std::vector{2, 5, 7}));
    }
}

class HostedEndings : public MatchTest {
protected:
    HostedEndings() { match.run_for(1s); }

    static void add_ending(v1::Report& report, EntityId id, double x) {
        Entity entity{id, runner};
        entity.set(position, {x, 0});
        v1::Report::Entity& reported = *report.mutable_changes()->add_endings()->mutable_entity();
        reported.set_id(id);
        write_exact(entity, *reported.mutable_values());
    }

    VirtualHost host{match, match.add_hosting(),
                     [](v1::Declaration& declaration) { declaration.set_revision(1); }};
};

TEST_F(HostedEndings, ReachTheScene) {
    Lives lives{joined({.game = "hosted"})};
    match.run_for(300ms);
    const EntityId avatar = lives.client.avatar().id();
    host.amend_next = [&](v1::Report& report) {
        add_ending(report, avatar + 1, 2);
        add_ending(report, avatar, 1);
        report.mutable_changes()->add_despawned(avatar);
    };
    match.run_for(500ms);
    EXPECT_EQ(lives.of[avatar].despawned.value().get(position).x, 1);
    EXPECT_EQ(lives.of[avatar + 1].despawned.value().get(position).x, 2);
}

TEST_F(HostedEndings, TwoOfOneEntityCloseTheRoom) {
    joined({.game = "hosted"});
    host.amend_next = [](v1::Report& report) {
        for (const double x : {1, 2}) add_ending(report, 1000, x);
    };
    match.run_for(500ms);
    EXPECT_THAT(host.calls, ::testing::Contains(HasSubstr("entity 1000 has two endings")));
}

}  // namespace
}  // namespace tickwire::testing::endings
