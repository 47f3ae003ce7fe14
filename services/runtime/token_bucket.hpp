#pragma once

#include <tickwire/time.hpp>

#include <algorithm>

namespace tickwire {

/// Allows a steady rate, and a burst after a lull. A bucket starts full. Each call is given the rate, so that
/// many buckets can share one.
class TokenBucket {
public:
    struct Rate {
        double per_second = 0;
        /// A full bucket holds what it gains in this time.
        std::chrono::duration<double> burst{};

        [[nodiscard]] double capacity() const { return per_second * burst.count(); }
    };

    /// Takes nothing if there is not enough.
    [[nodiscard]] bool take(double amount, Rate rate, TimePoint now) {
        refill(rate, now);
        if (missing_ + amount > rate.capacity() + rounding) return false;
        missing_ += amount;
        return true;
    }

    /// Takes as much of the amount as there is, and returns how much that was.
    double take_up_to(double amount, Rate rate, TimePoint now) {
        refill(rate, now);
        const double taken = std::min(amount, std::max(0.0, rate.capacity() - missing_));
        missing_ += taken;
        return taken;
    }

    [[nodiscard]] bool is_full(Rate rate, TimePoint now) const { return missing_at(now, rate) == 0; }

private:
    /// A rate such as 7 a minute is not exact in floating point.
    static constexpr double rounding = 1e-6;

    void refill(Rate rate, TimePoint now) {
        missing_ = missing_at(now, rate);
        counted_ = std::max(counted_, now);
    }

    /// Threads that share a bucket may bring their times out of order.
    [[nodiscard]] double missing_at(TimePoint now, Rate rate) const {
        return std::max(0.0, missing_ - rate.per_second * to_seconds(std::max(now - counted_, Duration{})));
    }

    double missing_ = 0;
    TimePoint counted_{};
};

}  // namespace tickwire
