#include "proto/codec/quantize.hpp"

#include <tickwire/limits.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace tickwire {
namespace {

using ::testing::HasSubstr;

template <class T>
T after_sending(const Field<T>& field, const std::type_identity_t<T>& value) {
    Record record{Kind{field}};
    record.set(field, value);
    return dequantize(record.kind(), quantize(record)).value().get(field);
}

double degrees_between(Quaternion a, Quaternion b) {
    const double cosine = std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    return 2 * std::acos(std::min(cosine, 1.0)) * 360 / full_turn;
}

std::string mistake_in(const Schema& checked) {
    return check(checked).value_or(Error{"none"}).message;
}

TEST(Quantization, RoundsToThePrecisionAndClampsToTheRange) {
    EXPECT_EQ(after_sending(Field<Vec2>{"v"}, {0.304, -12.346}), (Vec2{0.3, -12.35}));
    EXPECT_EQ(after_sending(Field<double>{.name = "v", .min = -1, .max = 1}, 1e38), 1);
    EXPECT_EQ(after_sending(Field<std::int64_t>{"v"}, limits::integer), limits::integer);
    EXPECT_TRUE(std::isfinite(after_sending(Field<double>{"v"}, -1.7e308)));
}

TEST(Quantization, FitsAnAngleIntoItsSteps) {
    constexpr Field<Angle> heading{"heading", full_turn / 256};
    Record record{Kind{heading}};
    record.set(heading, {-full_turn / 4 - 3 * full_turn});
    EXPECT_EQ(quantize(record).numbers[0], 192);
    EXPECT_NEAR(after_sending(heading, {full_turn * 0.9999}).radians, 0, 1e-12);
}

TEST(Quantization, KeepsNoRotationExactAndOthersWithinAnEighthOfADegree) {
    constexpr Field<Quaternion> rotation{"rotation"};
    EXPECT_EQ(after_sending(rotation, {}), Quaternion{});

    // Components of -1, 0 and 1 give all 24 axis-aligned rotations, in both signs.
    std::vector<Quaternion> rotations;
    for (int i = 0; i < 81; ++i) {
        const auto digit = [i](int place) { return static_cast<double>(i / place % 3 - 1); };
        rotations.push_back(normalized({digit(1), digit(3), digit(9), digit(27)}));
    }
    std::mt19937 random{1};
    std::normal_distribution<double> any;
    for (int i = 0; i < 1000; ++i)
        rotations.push_back(normalized({any(random), any(random), any(random), any(random)}));
    for (const Quaternion q : rotations) EXPECT_LT(degrees_between(q, after_sending(rotation, q)), 0.125);
}

TEST(Quantization, CarriesEverySteppedTypeUnchanged) {
    EXPECT_EQ(after_sending(Field<bool>{"v"}, true), true);
    EXPECT_EQ(after_sending(Field<std::string>{"v"}, "Zoë"), "Zoë");
    const Bytes bytes{std::byte{0}, std::byte{255}};
    EXPECT_EQ(after_sending(Field<Bytes>{"v"}, bytes), bytes);
    EXPECT_EQ(after_sending(Field<std::vector<int>>{"v"}, {-1, 7}), (std::vector{-1, 7}));
    EXPECT_EQ(after_sending(Field<std::vector<bool>>{"v"}, {true, false}), (std::vector{true, false}));
    EXPECT_EQ(after_sending(Field<std::vector<Bytes>>{"v"}, {bytes, {}}), (std::vector<Bytes>{bytes, {}}));
}

TEST(Quantization, RefusesValuesOfAnotherShape) {
    const Kind kind{Field<double>{"size"}, Field<std::string>{"name"}};
    EXPECT_TRUE(dequantize(kind, {{1}, {"a"}}));
    EXPECT_FALSE(dequantize(kind, {{1, 2}, {"a"}}));
    EXPECT_FALSE(dequantize(kind, {{1}, {std::vector<std::int64_t>{}}}));
    EXPECT_FALSE(dequantize(kind, {{1}, {std::string(limits::string_bytes + 1, 'a')}}));
}

TEST(Record, NamesTheFieldThatItLacksOrHasWithAnotherType) {
    const Record ball{Kind{"ball", {Field<Vec2>{"position"}}}};
    EXPECT_THAT([&] { return ball.get(Field<Vec2>{"speed"}); },
                ::testing::ThrowsMessage<std::logic_error>("there is no property 'speed' of 'ball'"));
    EXPECT_THAT([&] { return ball.get(Field<Vec3>{"position"}); },
                ::testing::ThrowsMessage<std::logic_error>("property 'position' of 'ball' has another type"));
}

TEST(Record, SaturatesAnIntegerThatItsFieldCannotHold) {
    constexpr Field<int> count{"count"};
    EXPECT_EQ(dequantize(Kind{count}, {{limits::integer}})->get(count), std::numeric_limits<int>::max());
    EXPECT_EQ(dequantize(Kind{count}, {{-1}})->get(Field<std::uint64_t>{"count"}), 0U);
}

TEST(Schema, NamesThePlaceAndCauseOfAMistake) {
    constexpr Field<double> size{"size"};
    EXPECT_EQ(mistake_in({.entities = {{"ball", {size}}}, .room = {size}}), "none");
    EXPECT_EQ(mistake_in({.entities = {{"ball", {size, size}}}}),
              "entity 'ball', property 'size': the name is used twice");
    EXPECT_EQ(mistake_in({.events = {{"hit", {}}, {"hit", {size}}}}), "event 'hit': the name is used twice");
    EXPECT_THAT(mistake_in({.entities = {{"a b", {}}}}), HasSubstr("entity 'a b': a name is"));
    EXPECT_THAT(mistake_in({.room = {Field<double>{"size", 0}}}),
                HasSubstr("room, property 'size': the precision"));
    EXPECT_THAT(mistake_in({.input = {Field<int>{.name = "n", .min = 1, .max = 0}}}),
                HasSubstr("between min and max"));
    EXPECT_THAT(mistake_in({.input = {Field<double>{.name = "n", .min = 1e200}}}),
                HasSubstr("between min and max"));
    EXPECT_THAT(mistake_in({.room = {Property{"path", Type::vec2, 0.01, true}}}), HasSubstr("can be listed"));
    EXPECT_THAT(mistake_in({.room = {Field<int>{"count", std::nan("")}}}), HasSubstr("not a number"));
}

}  // namespace
}  // namespace tickwire
