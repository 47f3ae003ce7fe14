#pragma once

#include <tickwire/time.hpp>

#include <algorithm>

namespace tickwire {

/// Allows a steady rate, and a burst after a lull. It starts full. The many buckets of one kind share a rate.
class TokenBucket {
public:
    struct Rate {
        double per_second = 0;
        /// It holds as much as it gains in this time.
        Duration burst{};
    };

    /// Takes nothing if there is not enough.
    [[nodiscard]] bool take(double amount, Rate rate, TimePoint now) {
        missing_ = missing_at(now, rate);
        counted_ = std::max(counted_, now);
        if (missing_ + amount > rate.per_second * to_seconds(rate.burst) + rounding) return false;
        missing_ += amount;
        return true;
    }

    [[nodiscard]] bool is_full(Rate rate, TimePoint now) const { return missing_at(now, rate) == 0; }

private:
    /// A rate such as 7 a minute has no exact form.
    static constexpr double rounding = 1e-6;

    /// Threads that share a bucket may bring their times out of order.
    [[nodiscard]] double missing_at(TimePoint now, Rate rate) const {
        return std::max(0.0, missing_ - rate.per_second * to_seconds(std::max(now - counted_, Duration{})));
    }

    double missing_ = 0;
    TimePoint counted_{};
};

}  // namespace tickwire
