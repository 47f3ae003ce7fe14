#include "tests/c/c_client.hpp"

#include <tickwire/interpolator.hpp>

namespace tickwire::testing {
namespace {

const tickwire_kind* declare_ball() {
    const std::array properties{tickwire_property_defaults("place", TICKWIRE_TYPE_VEC2),
                                tickwire_property_defaults("label", TICKWIRE_TYPE_STRING)};
    return got<const tickwire_kind*>(tickwire_kind_declare, "ball", properties.data(), 2);
}

class CInterpolator : public ::testing::Test {
protected:
    CInterpolator() {
        tickwire_interpolator_options options = tickwire_interpolator_options_defaults();
        options.entities = {&kind, 1};
        handle = got<tickwire_interpolator>(tickwire_interpolator_create, &options);
    }
    ~CInterpolator() override { tickwire_interpolator_destroy(handle); }

    [[nodiscard]] tickwire_result push(Frame frame, const tickwire_values& entity,
                                       std::int64_t now_us) const {
        const tickwire_state state{.frame = frame, .entities = &entity, .entity_count = 1};
        return tickwire_interpolator_push(handle, &state, now_us);
    }
    [[nodiscard]] tickwire_scene sample(std::int64_t now_us) const {
        return got<tickwire_scene>(tickwire_interpolator_sample, handle, now_us);
    }

    const tickwire_kind* kind = declare_ball();
    tickwire_interpolator handle{};
};

TEST_F(CInterpolator, DrawsWhatTheCppOneDrawsByEveryMethod) {
    constexpr Field<Vec2> place{"place"};
    const Kind ball{"ball", {place, Field<std::string>{"label"}}};
    Interpolator reference{{.entities = {ball}}, {}};
    std::int64_t now_us = 0;
    for (Frame frame = 0; frame < 600; ++frame, now_us += 16'667 + frame % 7 * 1000 - 3000) {
        const TimePoint now{Duration{now_us}};
        if (frame % 100 == 0) {
            tickwire_smoothing smoothing = tickwire_smoothing_defaults();
            smoothing.method = static_cast<tickwire_method>(frame / 100);
            ok(tickwire_interpolator_set_smoothing(handle, &smoothing, nullptr, 0));
            ASSERT_FALSE(reference.set_smoothing({.method = static_cast<Method>(frame / 100)}));
        }
        if (frame % 3 == 0) {
            State state{.frame = frame, .entities = {{5, ball}}};
            state.entities[0].set(place, {static_cast<double>(frame * frame) / 1000, 1});
            ok(push(frame, {.kind = kind, .numbers = state.entities[0].numbers().data(), .id = 5}, now_us));
            ASSERT_FALSE(reference.push(state, now));
        }
        ASSERT_EQ(vec2_in(sample(now_us).entities[0], "place"), reference.sample(now).entities[0].get(place));
    }
    EXPECT_EQ(got<tickwire_smoothing_stats>(tickwire_interpolator_get_stats, handle).delay_us,
              reference.stats().delay.count());
}

TEST_F(CInterpolator, TakesRecordsAndBeginsANewEpoch) {
    const CRecord ball{kind};
    ok(push(90, {.record = ball, .id = 1}, 0));
    EXPECT_EQ(sample(0).entities[0].id, 1U);
    ok(tickwire_interpolator_reset(handle));
    ok(tickwire_record_set_text(ball, "label", "second", -1));
    ok(push(3, {.record = ball, .id = 2}, 1000));

    const tickwire_scene scene = sample(1000);
    EXPECT_TRUE(scene.resynced);
    EXPECT_STREQ(scene.entities[0].blobs[0].data, "second");
    EXPECT_EQ(scene.despawned[0].id, 1U);
}

TEST_F(CInterpolator, RefusesAStateThatCannotBeDrawn) {
    const std::array numbers{unbounded, 0.0};
    EXPECT_THAT(push(0, {.kind = kind, .numbers = numbers.data(), .id = 1}, 0),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "finite"));
    EXPECT_THAT(push(0, {.kind = kind, .id = 1}, 0), FailsWith(TICKWIRE_ERROR_ARGUMENT, "numbers is null"));
    EXPECT_EQ(sample(0).entity_count, 0);
}

TEST(CKinds, AreEqualByAddressAndChecked) {
    EXPECT_EQ(declare_ball(), declare_ball());

    const tickwire_kind* kind = nullptr;
    tickwire_property property = tickwire_property_defaults("a b", TICKWIRE_TYPE_BOOLEAN);
    EXPECT_THAT(tickwire_kind_declare("odd", &property, 1, &kind),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "a name is"));
    property = {.name = "itself", .type = TICKWIRE_TYPE_STRUCT, .fields = &property, .field_count = 1};
    EXPECT_THAT(tickwire_kind_declare("odd", &property, 1, &kind),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "nest"));
}

}  // namespace
}  // namespace tickwire::testing
