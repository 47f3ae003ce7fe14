#include "tests/support/allocation_count.hpp"

#include <tickwire/interpolator.hpp>
#include <tickwire/limits.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Field<double> x{"x"};
constexpr Field<Vec2> aim{"aim"};
constexpr Field<Vec3> position{"position"};
constexpr Field<Angle> heading{"heading"};
constexpr Field<Quaternion> rotation{"rotation"};
constexpr Field<int> health{"health"};
constexpr Field<bool> armed{"armed"};
constexpr Field<std::string> label{"label"};
constexpr Field<std::vector<int>> cargo{"cargo"};

constexpr double degree = full_turn / 360;

Quaternion pitched(double degrees) {
    return {.x = std::sin(degrees * degree / 2), .w = std::cos(degrees * degree / 2)};
}

double pitch_of(Quaternion q) {
    return 2 * std::atan2(q.x, q.w);
}

/// A frame is a millisecond, and states arrive on time. They are drawn so long after that a test can push
/// them all first.
class Drawn : public testing::Test {
protected:
    static constexpr Duration delay = 10s;

    template <class T>
    [[nodiscard]] Entity ship_with(const Field<T>& field, const std::type_identity_t<T>& value,
                                   EntityId id = 1) const {
        Entity entity{id, ship};
        entity.set(field, value);
        return entity;
    }

    /// Empty unless the state is refused.
    std::string refusal(Frame frame, std::vector<Entity> entities) {
        const auto error = interpolator.push({frame, room, std::move(entities)}, TimePoint{frame * 1ms});
        return error ? error->message : "";
    }

    void push(Frame frame, std::vector<Entity> entities) {
        EXPECT_EQ(refusal(frame, std::move(entities)), "");
    }
    const Scene& scene_at(Frame frame) { return interpolator.sample(TimePoint{frame * 1ms + delay}); }
    const Entity& ship_at(Frame frame) { return scene_at(frame).entities.at(0); }

    const Kind ship{"ship", {x, aim, position, heading, rotation, health, armed, label, cargo}};
    const Kind rock{"rock", {x}};
    Record room{Kind{x, health}};
    Interpolator interpolator{{.entities = {ship, rock}, .room = room.kind()},
                              {.tick_rate = 1000, .send_every = 50},
                              {.method = Method::interpolate, .delay = delay}};
};

using Values = Drawn;
using Lifetimes = Drawn;
using Refusals = Drawn;

TEST_F(Values, MoveInAStraightLine) {
    Entity moved = ship_with(x, 8);
    moved.set(aim, {4, -8});
    moved.set(position, {4, 8, 12});
    push(0, {Entity{1, ship}});
    push(100, {moved});

    EXPECT_EQ(scene_at(25).time, FrameTime{25});
    EXPECT_EQ(ship_at(25).get(x), 2);
    EXPECT_EQ(ship_at(25).get(aim), (Vec2{1, -2}));
    EXPECT_EQ(ship_at(25).get(position), (Vec3{1, 2, 3}));
}

TEST_F(Values, OfSteppedTypesHoldUntilTheirFrame) {
    Entity changed = ship_with(health, 100);
    changed.set(armed, true);
    changed.set(label, "flagship");
    changed.set(cargo, {1, 2});
    push(0, {Entity{1, ship}});
    push(100, {changed});

    EXPECT_EQ(ship_at(99), Entity(1, ship));
    EXPECT_EQ(ship_at(100), changed);
}

TEST_F(Values, OfTheRoomAreDrawnLikeAnEntitys) {
    push(0, {});
    room.set(x, 8);
    room.set(health, 8);
    push(100, {});

    EXPECT_EQ(scene_at(50).room.get(x), 4);
    EXPECT_EQ(scene_at(50).room.get(health), 0);
    EXPECT_EQ(scene_at(100).room, room);
}

TEST_F(Values, TurnTheShortWayAcrossTheSeam) {
    constexpr double step = full_turn / 65'536;
    push(0, {ship_with(heading, {350 * degree}), ship_with(heading, {32'000 * step}, 2)});
    push(100, {ship_with(heading, {10 * degree}), ship_with(heading, {-32'000 * step}, 2)});

    EXPECT_NEAR(ship_at(25).get(heading).radians / degree, 355, 1e-9);
    EXPECT_NEAR(wrap_angle(ship_at(50).get(heading).radians), 0, 1e-9);
    EXPECT_NEAR(scene_at(50).find(2)->get(heading).radians / step, 32'000 + 1536.0 / 2, 1e-6);
}

TEST_F(Values, RotateTheShortWayWhateverTheSign) {
    const Quaternion q = pitched(40);
    push(0, {ship_with(rotation, {}), ship_with(rotation, q, 2)});
    push(100,
         {ship_with(rotation, {0, 0, -0.087156, -0.996195}), ship_with(rotation, {-q.x, 0, 0, -q.w}, 2)});

    const Quaternion midway = ship_at(50).get(rotation);
    EXPECT_NEAR(2 * std::atan2(midway.z, midway.w) / degree, 5, 0.01);
    EXPECT_EQ(scene_at(50).find(2)->get(rotation), normalized(q));
}

TEST_F(Values, RotateAtAConstantSpeed) {
    push(0, {ship_with(rotation, pitched(0))});
    push(100, {ship_with(rotation, pitched(160))});
    EXPECT_NEAR(pitch_of(ship_at(25).get(rotation)) / degree, 40, 1e-9);
}

TEST_F(Values, SpinSteadilyThroughWholeTurns) {
    for (Frame frame = 0; frame <= 8000; frame += 50) {
        push(frame, {ship_with(rotation, pitched(std::fmod(0.09 * static_cast<double>(frame), 360)))});
    }
    for (Frame frame = 0; frame < 8000; frame += 10) {
        const double before = pitch_of(ship_at(frame).get(rotation));
        const double after = pitch_of(ship_at(frame + 10).get(rotation));
        ASSERT_NEAR(wrap_angle(after - before) / degree, 0.9, 1e-9);
    }
}

TEST_F(Values, OfRotationsAreDrawnAtUnitLength) {
    push(0, {ship_with(rotation, {0, 0, 0, 0})});
    push(100, {ship_with(rotation, {3, 0, 0, 4})});
    EXPECT_EQ(ship_at(0).get(rotation), Quaternion{});
    EXPECT_EQ(ship_at(100).get(rotation), (Quaternion{0.6, 0, 0, 0.8}));
}

TEST_F(Values, StartMovingOnlyWhenAnIdleSpellEnds) {
    for (Frame frame = 0; frame <= 10'000; frame += 50) push(frame, {ship_with(x, 0)});
    push(10'050, {ship_with(x, 0.3)});
    EXPECT_EQ(ship_at(9990).get(x), 0);
    EXPECT_EQ(ship_at(10'025).get(x), 0.15);
}

TEST_F(Values, AreSampledWithoutAllocating) {
    for (Frame frame = 0; frame <= 500; frame += 50) {
        const std::string text(100, frame % 100 == 0 ? 'a' : 'b');
        push(frame, {ship_with(label, text), ship_with(cargo, {1, 2}, 2), Entity{3, rock}});
    }
    scene_at(0);

    const std::size_t before = allocation_count();
    for (Frame frame = 1; frame <= 600; ++frame) scene_at(frame);
    EXPECT_GT(before, 0);
    EXPECT_EQ(allocation_count(), before);
}

TEST_F(Lifetimes, BeginWithAnEmptyScene) {
    EXPECT_THAT(scene_at(0).entities, IsEmpty());
    EXPECT_EQ(scene_at(0).room, room);
}

TEST_F(Lifetimes, PlayOnTheDrawnTimeline) {
    for (Frame frame = 900; frame <= 1600; frame += 50) {
        const bool alive = frame >= 1000 && frame < 1500;
        push(frame, alive ? std::vector{ship_with(x, static_cast<double>(frame))} : std::vector<Entity>{});
    }
    for (Frame frame = 900; frame <= 1600; ++frame) {
        const Scene& scene = scene_at(frame);
        ASSERT_EQ(scene.find(1) != nullptr, frame >= 1000 && frame < 1500) << frame;
        ASSERT_EQ(scene.spawned.size(), frame == 1000 ? 1 : 0) << frame;
        ASSERT_EQ(scene.despawned.size(), frame == 1500 ? 1 : 0) << frame;
    }
}

TEST_F(Lifetimes, AreToldApartByIdInAnyOrder) {
    push(0, {ship_with(x, 90, 9), ship_with(x, 50, 7), ship_with(x, 10, 1)});
    push(100, {ship_with(x, -20, 8), ship_with(x, 20, 1), ship_with(x, 100, 9)});

    EXPECT_THAT(scene_at(50).spawned, ElementsAre(1, 7, 9));
    EXPECT_THAT(scene_at(50).entities,
                ElementsAre(ship_with(x, 15), ship_with(x, 50, 7), ship_with(x, 95, 9)));
    const Scene& scene = scene_at(100);
    EXPECT_THAT(scene.spawned, ElementsAre(8));
    EXPECT_THAT(scene.despawned, ElementsAre(ship_with(x, 50, 7)));
    EXPECT_EQ(scene.find(7), nullptr);
}

TEST_F(Lifetimes, EndWhenAnIdChangesKind) {
    push(0, {ship_with(x, 50)});
    push(100, {Entity{1, rock}});

    EXPECT_EQ(ship_at(99).get(x), 50);
    const Scene& scene = scene_at(100);
    EXPECT_THAT(scene.despawned, ElementsAre(ship_with(x, 50)));
    EXPECT_THAT(scene.spawned, ElementsAre(1));
}

TEST_F(Lifetimes, GoOnThroughATeleportWithoutGliding) {
    Entity arrived = ship_with(x, 100);
    arrived.teleport();
    push(1000, {ship_with(x, 0)});
    push(1050, {arrived});
    arrived.set(x, 101);
    push(1100, {arrived});

    EXPECT_EQ(ship_at(1049).get(x), 0);
    const Scene& scene = scene_at(1075);
    EXPECT_THAT(scene.spawned, IsEmpty());
    EXPECT_EQ(scene.find(1)->get(x), 100.5);
    EXPECT_EQ(scene.find(1)->teleports(), 1);
}

TEST_F(Lifetimes, CarryOverIntoANewEpoch) {
    push(1000, {ship_with(x, 1, 1), ship_with(x, 2, 2)});
    scene_at(1000);
    interpolator.reset();
    EXPECT_THAT(scene_at(1000).entities, ElementsAre(ship_with(x, 1, 1), ship_with(x, 2, 2)));

    push(0, {ship_with(x, 20, 2), ship_with(x, 30, 3)});
    push(100, {ship_with(x, 40, 2), ship_with(x, 30, 3)});
    const Scene& scene = scene_at(50);
    EXPECT_EQ(scene.find(2)->get(x), 30);
    EXPECT_THAT(scene.spawned, ElementsAre(3));
    EXPECT_THAT(scene.despawned, ElementsAre(ship_with(x, 1, 1)));
}

TEST_F(Lifetimes, ChangeOnlyWhenSampled) {
    push(0, {ship_with(x, 1)});
    const Scene& scene = scene_at(0);
    interpolator.reset();
    push(0, {ship_with(x, 2)});
    EXPECT_THAT(scene.entities, ElementsAre(ship_with(x, 1)));

    Interpolator moved = std::move(interpolator);
    EXPECT_EQ(&moved.sample({}), &scene);
    EXPECT_THAT(scene.entities, ElementsAre(ship_with(x, 2)));
}

TEST_F(Refusals, NameTheCause) {
    EXPECT_EQ(refusal(0, {ship_with(aim, {0, std::numeric_limits<double>::quiet_NaN()}, 7)}),
              "entity 7: property 'aim' of 'ship' is not finite");
    EXPECT_EQ(refusal(0, {ship_with(x, -1e308)}), "entity 1: property 'x' of 'ship' is beyond 1e100");
    EXPECT_EQ(refusal(0, {{2, ship}, {1, ship}, {2, rock}}), "entity 2: the id is used twice");
    EXPECT_EQ(refusal(0, {{1, Kind{"ghost", {x}}}}), "entity 1: kind 'ghost' is not one of the schema's");
    EXPECT_THAT(refusal(0, std::vector<Entity>(limits::entities + 1)), HasSubstr("at most 65536 entities"));
    EXPECT_THAT(refusal(-1, {}), HasSubstr("frame -1"));

    room.set(x, unbounded);
    EXPECT_EQ(refusal(0, {}), "room: property 'x' is not finite");
    room = {};
    EXPECT_EQ(refusal(0, {}), "room: its properties are not those of the schema");
}

TEST_F(Refusals, LeaveTheTimelineAsItWas) {
    push(0, {ship_with(x, 0)});
    EXPECT_NE(refusal(200, {ship_with(x, unbounded)}), "");
    push(100, {ship_with(x, 10)});
    EXPECT_EQ(ship_at(50).get(x), 5);
}

}  // namespace
}  // namespace tickwire
