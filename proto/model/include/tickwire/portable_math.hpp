#pragma once

/// Those of <cmath> differ in their last bits between platforms. These give the same bits natively and in
/// WebAssembly, so they are the ones to use in rules that a client predicts.
namespace tickwire::portable {

/// Within 1e-15 of the true value, for angles of up to a million radians.
[[nodiscard]] double sin(double radians);
[[nodiscard]] double cos(double radians);

/// The direction of the finite vector (x, y), from -pi to pi and within 1e-15. That of the zero vector is 0.
[[nodiscard]] double atan2(double y, double x);

/// Within a relative 1e-15.
[[nodiscard]] double exp(double x);

/// The natural logarithm of a finite number above zero, within a relative 1e-15.
[[nodiscard]] double log(double x);

}  // namespace tickwire::portable
