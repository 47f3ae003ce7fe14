#include <tickwire/portable_math.hpp>

#include <tickwire/math.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace tickwire::portable {
namespace {

using std::numbers::pi;

constexpr double factorial(int n) {
    double product = 1;
    for (int factor = 2; factor <= n; ++factor) product *= factor;
    return product;
}

/// 1/divisor(0) - z/divisor(1) + z^2/divisor(2) - ..., as coefficients from the highest power down.
template <std::size_t Terms>
constexpr std::array<double, Terms> alternating_series(auto divisor) {
    std::array<double, Terms> coefficients{};
    for (std::size_t n = 0; n < Terms; ++n) {
        coefficients[Terms - 1 - n] = (n % 2 == 0 ? 1.0 : -1.0) / divisor(static_cast<int>(n));
    }
    return coefficients;
}

// Taylor series in x^2, long enough for |x| up to pi/4, or up to tan(pi/8) for the arc tangent.
constexpr auto sine_series = alternating_series<9>([](int n) { return factorial(2 * n + 1); });
constexpr auto cosine_series = alternating_series<9>([](int n) { return factorial(2 * n); });
constexpr auto arc_tangent_series = alternating_series<20>([](int n) { return 2.0 * n + 1; });

/// A series in -x, long enough for |x| up to half of ln 2.
constexpr auto exponential_series = alternating_series<14>(factorial);

template <std::size_t Terms>
double evaluate(const std::array<double, Terms>& coefficients, double z) {
    double sum = 0;
    for (const double coefficient : coefficients) sum = sum * z + coefficient;
    return sum;
}

/// The sine of `radians` plus `shift` quarter turns.
double shifted_sine(double radians, unsigned shift) {
    // The first two parts of pi/2 have so few bits that their products with `quarters` are exact.
    constexpr std::array quarter_turn{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
    constexpr double largest_exact = 1e6;

    // std::fmod is exact, so it gives the same bits on every platform.
    double x = std::abs(radians) <= largest_exact ? radians : std::fmod(radians, full_turn);
    if (std::isnan(x)) return x;

    const double quarters = std::floor(x * (2 / pi) + 0.5);
    for (const double part : quarter_turn) x -= quarters * part;

    const unsigned quadrant = (static_cast<unsigned>(static_cast<int>(quarters)) + shift) % 4;
    const double value =
        quadrant % 2 == 0 ? x * evaluate(sine_series, x * x) : evaluate(cosine_series, x * x);
    return quadrant < 2 ? value : -value;
}

/// For a slope from 0 to 1.
double arc_tangent(double slope) {
    constexpr double tan_eighth_pi = std::numbers::sqrt2 - 1;
    const bool from_diagonal = slope > tan_eighth_pi;
    const double x = from_diagonal ? (slope - 1) / (slope + 1) : slope;
    return (from_diagonal ? pi / 4 : 0) + x * evaluate(arc_tangent_series, x * x);
}

}  // namespace

double sin(double radians) {
    return shifted_sine(radians, 0);
}

double cos(double radians) {
    return shifted_sine(radians, 1);
}

double atan2(double y, double x) {
    if (x == 0 && y == 0) return 0;
    const double rise = std::abs(y);
    const double run = std::abs(x);
    const double acute = rise <= run ? arc_tangent(rise / run) : pi / 2 - arc_tangent(run / rise);
    return std::copysign(x < 0 ? pi - acute : acute, y);
}

double exp(double x) {
    // The first part of ln 2 has so few bits that its product with `doublings` is exact.
    constexpr std::array ln2_parts{0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
    constexpr double beyond_range = 800;

    if (std::isnan(x)) return x;
    x = std::clamp(x, -beyond_range, beyond_range);
    const double doublings = std::floor(x * std::numbers::log2e + 0.5);
    for (const double part : ln2_parts) x -= doublings * part;
    return std::ldexp(evaluate(exponential_series, -x), static_cast<int>(doublings));
}

double log(double x) {
    // The logarithm of a mantissa near 1 is twice an inverse hyperbolic tangent, whose series
    // is the arc tangent's without the changes of sign.
    int doublings = 0;
    double mantissa = std::frexp(x, &doublings);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --doublings;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return doublings * std::numbers::ln2 + 2 * ratio * evaluate(arc_tangent_series, -ratio * ratio);
}

}  // namespace tickwire::portable
