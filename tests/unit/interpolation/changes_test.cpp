#include "clients/interpolation/smoother.hpp"
#include "tests/unit/interpolation/flight.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace tickwire::flight {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Rates millisecond_frames{.tick_rate = 1000, .send_every = 50};

/// Entities that start, stop, teleport, rename, spawn and despawn at random. Entity 1 never stops.
class Bustle {
public:
    StateChanges advance(Frame frame) {
        StateChanges changes{.frame = frame};
        if (frame == 0 || one_in(40)) {
            room_.set(x, static_cast<double>(frame));
            changes.room = room_;
        }
        for (EntityId id = 1; id <= 40; ++id) {
            const auto found = entities_.find(id);
            if (found == entities_.end()) {
                if (frame == 0 || one_in(30))
                    changes.entities.push_back(entities_[id] = {id, id % 2 == 0 ? ship : point});
            } else if (id != 1 && one_in(200)) {
                entities_.erase(found);
                changes.removed.push_back({id, true});
            } else if (disturb(found->second, frame) || one_in(20)) {
                changes.entities.push_back(found->second);
            }
        }
        return changes;
    }

    [[nodiscard]] State state(Frame frame) const {
        State state{frame, room_};
        for (const auto& [id, entity] : entities_) state.entities.push_back(entity);
        return state;
    }

private:
    bool one_in(unsigned count) { return random_() % count == 0; }

    bool disturb(Entity& entity, Frame frame) {
        Frame& moves_until = moves_until_[entity.id()];
        if (one_in(60)) moves_until = frame + 50 * static_cast<Frame>(random_() % 10);
        if (frame > moves_until && entity.id() != 1) return false;
        entity.set(x, entity.get(x) + 0.2 + 0.1 * static_cast<double>(random_() % 3));
        if (entity.id() != 1 && one_in(20)) entity.teleport();
        if (entity.is(ship)) entity.set(aim, entity.get(aim) + Vec2{0.1, -0.3});
        if (entity.is(ship) && one_in(3)) entity.set(label, std::to_string(frame));
        return true;
    }

    std::mt19937 random_{1};
    Record room_{schema.room};
    std::map<EntityId, Entity> entities_;
    std::map<EntityId, Frame> moves_until_;
};

std::vector<EntityId> ids_of(const std::vector<Entity>& entities) {
    std::vector<EntityId> ids;
    for (const Entity& entity : entities) ids.push_back(entity.id());
    return ids;
}

bool is_alike(const Entity& a, const Entity& b) {
    const auto is_near = [](double p, double q) { return std::abs(p - q) < 1e-8; };
    return a.teleports() == b.teleports() && std::ranges::equal(a.blobs(), b.blobs()) &&
           std::ranges::equal(a.numbers(), b.numbers(), is_near);
}

class Changes : public ::testing::TestWithParam<Method> {
protected:
    /// Gives one smoother the changes and another the whole states, and compares their scenes.
    void compare(const std::vector<KindSmoothing>& kinds, const std::function<bool(Frame)>& is_drawn) {
        Smoother whole{schema, millisecond_frames, {.method = GetParam()}, kinds};
        ASSERT_FALSE(smoother.set_smoothing({.method = GetParam()}, kinds));
        Bustle bustle;
        for (Frame ms = 0, next = 0; ms < 20'000; ms += 5) {
            if (ms == next + 5 * (next * 7 / 50 % 4)) {
                smoother.apply(bustle.advance(next), at(ms));
                ASSERT_FALSE(whole.push(bustle.state(next), at(ms), {}));
                next += 50;
            }
            if (!is_drawn(ms)) continue;
            const Scene& expected = whole.sample(at(ms));
            const Scene& scene = smoother.sample(at(ms));
            ASSERT_EQ(scene.time, expected.time);
            ASSERT_EQ(scene.room, expected.room);
            ASSERT_EQ(ids_of(scene.entities), ids_of(expected.entities)) << ms;
            ASSERT_EQ(scene.spawned, expected.spawned) << ms;
            ASSERT_EQ(ids_of(scene.despawned), ids_of(expected.despawned)) << ms;
            ASSERT_EQ(scene.entities.front(), expected.entities.front()) << ms;
            ASSERT_TRUE(std::ranges::equal(scene.entities, expected.entities, is_alike)) << ms;
        }
    }

    /// States are on time, and hold only what `changed` returns.
    void play(Frame end, const std::function<std::vector<Entity>()>& changed = {}) {
        for (; now < end; now += 10) {
            if (now % 50 == 0)
                smoother.apply({.frame = now, .entities = changed ? changed() : std::vector<Entity>{}},
                               at(now));
            smoother.sample(at(now));
        }
    }

    void add_points(EntityId count) {
        play(now + 50, [&] {
            std::vector<Entity> points;
            for (EntityId id = 1; id <= count; ++id) points.push_back(point_at(7, id));
            return points;
        });
        play(now + 500);
    }

    Smoother smoother{schema, millisecond_frames, {.method = GetParam()}, {}};
    Frame now = 0;
};

INSTANTIATE_TEST_SUITE_P(EveryMethod, Changes,
                         ::testing::Values(Method::interpolate, Method::lerp, Method::queue, Method::reckon,
                                           Method::spline, Method::automatic));

TEST_P(Changes, AreDrawnLikeWholeStates) {
    compare({}, [](Frame ms) { return ms % 15 == 0; });
}

TEST_P(Changes, AreDrawnLikeWholeStatesWhenAKindHasItsOwnDelay) {
    const Smoothing slow{.method = Method::spline, .delay = std::chrono::milliseconds{400}};
    compare({{"ship", slow}}, [](Frame ms) { return ms % 15 == 0; });
}

TEST_P(Changes, AreDrawnLikeWholeStatesInATabThatIsOftenHidden) {
    compare({}, [](Frame ms) { return ms % 4000 < 300; });
}

TEST_P(Changes, LeaveStillEntitiesUnvisited) {
    add_points(100);
    EXPECT_THAT(smoother.writes().entities, IsEmpty());

    play(now + 500, [&] { return std::vector{point_at(static_cast<double>(now), 40)}; });
    EXPECT_THAT(smoother.writes().entities, ElementsAre(39));

    play(now + 3000, [&] { return std::vector{point_at(-1, 40), point_at(7, 41)}; });
    EXPECT_THAT(smoother.writes().entities, IsEmpty());
    EXPECT_FALSE(smoother.writes().room_blobs);
    EXPECT_THAT(smoother.scene().entities, SizeIs(100));
    EXPECT_EQ(*smoother.scene().find(40), point_at(-1, 40));
}

TEST_P(Changes, TellDestroyedEntitiesFromHiddenOnes) {
    add_points(3);
    smoother.apply({.frame = now, .removed = {{1, true}, {3, false}}}, at(now));
    const Scene& scene = smoother.sample(at(now + 200));
    EXPECT_THAT(scene.despawned, ElementsAre(point_at(7, 1)));
    EXPECT_THAT(scene.left_view, ElementsAre(point_at(7, 3)));
    EXPECT_THAT(scene.entities, ElementsAre(point_at(7, 2)));
}

TEST_P(Changes, RestoreADormantEntityThatWasOverdrawn) {
    add_points(3);
    smoother.overdraw(2)->set(x, 100);
    EXPECT_THAT(smoother.writes().entities, ElementsAre(1));
    EXPECT_EQ(smoother.overdraw(4), nullptr);

    EXPECT_EQ(*smoother.sample(at(now)).find(2), point_at(7, 2));
    EXPECT_THAT(smoother.writes().entities, ElementsAre(1));
    smoother.sample(at(now + 1));
    EXPECT_THAT(smoother.writes().entities, IsEmpty());
}

TEST_P(Changes, ReplaceTheSceneInANewEpoch) {
    add_points(3);
    smoother.reset();
    smoother.apply({.frame = 0, .entities = {point_at(9, 2), Entity{3, ship}}}, at(now));
    const Scene& scene = smoother.sample(at(now));
    EXPECT_THAT(scene.entities, ElementsAre(point_at(9, 2), Entity(3, ship)));
    EXPECT_THAT(ids_of(scene.despawned), ElementsAre(1, 3));
    EXPECT_THAT(scene.spawned, ElementsAre(3));
    EXPECT_TRUE(scene.resynced);
}

TEST_P(Changes, AreNotLostIfTheirFrameIsOld) {
    add_points(1);
    smoother.apply({.frame = 0, .entities = {point_at(9)}}, at(now));
    play(now + 3000);
    EXPECT_THAT(smoother.scene().entities, ElementsAre(point_at(9)));
}

TEST_P(Changes, LeaveNoRemovedEntityBehindWhenAKindMovesBackInTime) {
    const Smoothing slow{.method = Method::interpolate, .delay = std::chrono::milliseconds{400}};
    ASSERT_FALSE(smoother.set_smoothing(slow, {{"point", {.method = GetParam()}}}));
    add_points(1);
    play(now + 500, [&] { return std::vector{point_at(static_cast<double>(now))}; });
    smoother.apply({.frame = now, .removed = {{1, true}}}, at(now));
    play(now + 200);
    ASSERT_THAT(smoother.scene().entities, IsEmpty());

    ASSERT_FALSE(smoother.set_smoothing(slow, {}));
    play(now + 1000);
    EXPECT_THAT(smoother.scene().entities, IsEmpty());
}

}  // namespace
}  // namespace tickwire::flight
