// What a client draws and sends while its room changes servers.

#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;

/// One player, who predicts and runs right, and a second simulation that stands by.
class ContinuityTest : public MatchTest {
protected:
    ContinuityTest() { game.saves = true; }

    VirtualClient& start() {
        VirtualClient& client = match.join({}, {.latency = 40ms});
        client.core().set_prediction(
            {[](Entity& avatar, const Record& input, StepInfo step) { run(avatar, input, step.seconds); }});
        match.run_for(1s);
        match.add_simulation();
        client.hold(move, {1, 0});
        match.run_for(3s);
        client.on_draw = [this, &client](const Scene& scene) {
            EXPECT_NE(scene.find(client.core().avatar()), nullptr);
            scenes.push_back(scene);
        };
        return client;
    }

    [[nodiscard]] std::vector<Scene> scenes_with(bool Scene::* flag) const {
        std::vector<Scene> found;
        std::ranges::copy_if(scenes, std::back_inserter(found), flag);
        return found;
    }

    [[nodiscard]] std::vector<EntityId> spawned() const {
        std::vector<EntityId> ids;
        for (const Scene& scene : scenes) ids.insert(ids.end(), scene.spawned.begin(), scene.spawned.end());
        return ids;
    }

    [[nodiscard]] std::vector<EntityId> despawned() const {
        std::vector<EntityId> ids;
        for (const Scene& scene : scenes) {
            for (const Entity& entity : scene.despawned) ids.push_back(entity.id());
        }
        return ids;
    }

    /// The input that was held all along still moves the avatar, which is drawn ahead of the server's.
    void expect_running(VirtualClient& client) {
        const EntityId id = client.core().avatar();
        const double from = game.x_of(id);
        const std::uint64_t corrections = client.core().stats().corrections;
        match.run_for(2s);
        EXPECT_NEAR(game.x_of(id) - from, 2 * run_speed, 0.5);
        EXPECT_THAT(client.avatar().get(position).x - game.x_of(id),
                    ::testing::AllOf(::testing::Gt(0), ::testing::Lt(1)));
        EXPECT_EQ(client.core().stats().corrections, corrections);
        EXPECT_EQ(client.attempts(), 1U);
        EXPECT_EQ(client.core().stats().resumes, 0U);
        EXPECT_EQ(client.core().continuity()->interruptions().seats_changed, 0U);
    }

    std::vector<Scene> scenes;
};

TEST_F(ContinuityTest, AHandOverShowsAsNothingButAPause) {
    VirtualClient& client = start();
    const Duration delay = client.core().stats().delay;
    ASSERT_FALSE(client.core().send(note_of(1)));
    match.run_for(30ms);
    ASSERT_FALSE(client.core().send(note_of(2)));
    match.drain_simulation(0);
    match.run_for(3s);

    for (const auto flag : {&Scene::rolled_back, &Scene::restarted, &Scene::resynced, &Scene::events_lost}) {
        EXPECT_EQ(scenes_with(flag).size(), 0U);
    }
    EXPECT_TRUE(std::ranges::is_sorted(scenes, {}, &Scene::time));
    EXPECT_THAT(spawned(), IsEmpty());
    EXPECT_THAT(despawned(), IsEmpty());
    EXPECT_THAT(game.notes, ElementsAre(1, 2));
    EXPECT_EQ(client.core().stats().corrections, 0U);
    EXPECT_EQ(client.core().stats().snapshots_skipped, 0U);
    EXPECT_LT(std::chrono::abs(client.core().stats().delay - delay), 20ms);
    expect_running(client);
}

TEST_F(ContinuityTest, ARollbackIsToldOnceWithWhatItBroughtBackAndTookAway) {
    VirtualClient& client = start();
    const EntityId revived = game.world->spawn(runner).id();
    match.run_for(2400ms);
    game.world->despawn(revived);
    const EntityId undone = game.world->spawn(runner).id();
    match.run_for(150ms);
    match.crash_simulation(0);
    match.run_for(500ms);
    scenes.clear();
    match.run_for(4s);

    const std::vector<Scene> told = scenes_with(&Scene::rolled_back);
    ASSERT_EQ(told.size(), 1U);
    EXPECT_TRUE(told[0].resynced);
    EXPECT_LT(told[0].time, scenes.front().time);
    EXPECT_THAT(told[0].spawned, ElementsAre(revived));
    EXPECT_THAT(spawned(), ElementsAre(revived));
    EXPECT_THAT(despawned(), ElementsAre(undone));
    EXPECT_EQ(scenes_with(&Scene::restarted).size(), 0U);
    EXPECT_EQ(client.core().stats().rollbacks, 1U);
    EXPECT_EQ(client.core().stats().restarts, 0U);

    const Interruptions& seen = client.core().continuity()->interruptions();
    EXPECT_THAT(to_seconds(seen.most_rolled_back), ::testing::DoubleNear(0.6, 0.55));
    EXPECT_THAT(to_seconds(seen.longest_pause), ::testing::DoubleNear(2, 1));
    expect_running(client);
}

TEST_F(ContinuityTest, ARestartIsToldOnce) {
    game.saves = false;
    VirtualClient& client = start();
    const EntityId old_avatar = client.core().avatar();
    match.crash_simulation(0);
    match.run_for(5s);

    const std::vector<Scene> told = scenes_with(&Scene::restarted);
    ASSERT_EQ(told.size(), 1U);
    EXPECT_LT(told[0].entities.at(0).get(position).x, 1);
    EXPECT_THAT(spawned(), ElementsAre(client.core().avatar()));
    EXPECT_THAT(despawned(), ElementsAre(old_avatar));
    EXPECT_EQ(scenes_with(&Scene::rolled_back).size(), 0U);
    EXPECT_EQ(client.core().stats().restarts, 1U);
    EXPECT_EQ(client.core().stats().rollbacks, 0U);
    expect_running(client);
}

TEST_F(ContinuityTest, AHiddenTabIsToldWhenItNextDraws) {
    VirtualClient& client = start();
    client.is_hidden = true;
    match.crash_simulation(0);
    match.run_for(5s);
    client.is_hidden = false;
    match.run_for(1s);

    EXPECT_TRUE(scenes.front().rolled_back);
    EXPECT_EQ(scenes_with(&Scene::rolled_back).size(), 1U);
}

}  // namespace
}  // namespace tickwire::testing
