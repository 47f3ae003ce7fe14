#include <tickwire/math.hpp>

#include <gtest/gtest.h>

namespace plain_game {
namespace {

using tickwire::Vec2;
using tickwire::Vec3;

TEST(Vectors, NegateScaleAndDivide) {
    static_assert(-Vec2{1, -2} == Vec2{-1, 2} && -Vec3{1, -2, 3} == Vec3{-1, 2, -3});
    static_assert(2 * Vec2{1, 2} == Vec2{2, 4} && 0.5 * Vec3{2, 4, 6} == Vec3{1, 2, 3});
    EXPECT_EQ((Vec2{3, 6} / 10), (Vec2{0.3, 0.6}));
    EXPECT_EQ((Vec3{3, 6, 7} / 10), (Vec3{0.3, 0.6, 0.7}));
}

TEST(Vectors, ChangeInPlace) {
    Vec2 flat{1, 2};
    (((flat += {3, 4}) -= {2, 2}) *= 3) /= 2;
    EXPECT_EQ(flat, (Vec2{3, 6}));

    Vec3 solid{1, 2, 3};
    (((solid += solid) -= {0, 0, 2}) *= 3) /= 2;
    EXPECT_EQ(solid, (Vec3{3, 6, 6}));
}

TEST(Vectors, NormalizeAndShortenEvenWhenZero) {
    EXPECT_EQ(normalized(Vec2{3, 4}), (Vec2{0.6, 0.8}));
    EXPECT_EQ(normalized(Vec3{}), Vec3{});
    EXPECT_EQ(limit_length(Vec3{0, 6, 8}, 5), (Vec3{0, 3, 4}));
    EXPECT_EQ(limit_length(Vec3{}, 0), Vec3{});
    EXPECT_EQ(tickwire::limit_length({3, 4}, 6), (Vec2{3, 4}));
}

}  // namespace
}  // namespace plain_game

/// Written when Tickwire had none of these. The results are wrong, to tell whose function has run.
namespace older_game {
namespace {

using namespace tickwire;

constexpr Vec2 own{7, 7};

template <std::same_as<Vec2> Vec>
Vec operator-(const Vec& /*v*/) {
    return own;
}
Vec2 operator*(float /*factor*/, Vec2 /*v*/) {
    return own;
}
Vec2 operator/(const Vec2& /*v*/, auto /*divisor*/) {
    return own;
}
void operator+=(Vec2& v, const Vec2& /*other*/) {
    v = own;
}
Vec2 normalized(const auto& /*v*/) {
    return own;
}

TEST(Vectors, YieldToAGamesOwnFunctions) {
    Vec2 v{1, 2};
    for (const Vec2 result : {-v, 2.0 * v, v / 2.0, normalized(v)}) EXPECT_EQ(result, own);
    v += v;
    EXPECT_EQ(v, own);
}

}  // namespace
}  // namespace older_game
