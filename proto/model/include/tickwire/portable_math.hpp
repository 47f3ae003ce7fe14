#pragma once

/// The functions of <cmath> differ in their last bits between platforms. These functions give the same bits
/// natively and in WebAssembly, so use them in rules that a client predicts.
namespace tickwire::portable {

/// Within 1e-15 of the true value, for angles of up to a million radians.
[[nodiscard]] double sin(double radians);
[[nodiscard]] double cos(double radians);

/// The direction of the finite vector (x, y), from -pi to pi and within 1e-15. The zero vector gives 0.
[[nodiscard]] double atan2(double y, double x);

/// The relative error is within 1e-15.
[[nodiscard]] double exp(double x);

/// The natural logarithm of a finite number above zero, within a relative 1e-15.
[[nodiscard]] double log(double x);

}  // namespace tickwire::portable
