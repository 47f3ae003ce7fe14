#include <tickwire/portable_math.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace tickwire {
namespace {

using std::numbers::pi;

TEST(PortableMath, SineAndCosineAgreeWithTheStandardLibrary) {
    for (const double step : {1e-9, 0.00137, 199.7}) {
        for (int i = -5000; i <= 5000; ++i) {
            const double radians = i * step;
            ASSERT_NEAR(portable::sin(radians), std::sin(radians), 1e-15) << radians;
            ASSERT_NEAR(portable::cos(radians), std::cos(radians), 1e-15) << radians;
        }
    }
}

TEST(PortableMath, HugeAnglesStayOnTheUnitCircle) {
    for (const double radians : {1e7, -1e19, std::numeric_limits<double>::max()}) {
        EXPECT_NEAR(std::hypot(portable::sin(radians), portable::cos(radians)), 1, 1e-15);
    }
    EXPECT_TRUE(std::isnan(portable::sin(std::numeric_limits<double>::infinity())));
}

TEST(PortableMath, ArcTangentAgreesWithTheStandardLibrary) {
    for (int i = -100; i <= 100; ++i) {
        for (int j = -100; j <= 100; ++j) {
            ASSERT_NEAR(portable::atan2(i * 0.37, j), std::atan2(i * 0.37, j), 1e-15) << i << ", " << j;
        }
    }
}

TEST(PortableMath, ExponentialAndLogarithmAgreeWithTheStandardLibrary) {
    for (int i = -5000; i <= 5000; ++i) {
        const double power = std::exp(i * 0.137);
        ASSERT_NEAR(portable::exp(i * 0.137), power, 1e-15 * power) << i;
        ASSERT_NEAR(portable::log(power), std::log(power), 1e-15 * std::abs(std::log(power))) << i;
    }
    EXPECT_EQ(portable::exp(-1e300), 0);
}

TEST(PortableMath, IsExactAlongTheAxes) {
    EXPECT_EQ(portable::sin(0), 0);
    EXPECT_EQ(portable::cos(0), 1);
    EXPECT_EQ(portable::sin(pi / 2), 1);
    EXPECT_EQ(portable::atan2(0, 0), 0);
    EXPECT_EQ(portable::atan2(2, 0), pi / 2);
    EXPECT_EQ(portable::atan2(0, -2), pi);
}

}  // namespace
}  // namespace tickwire
