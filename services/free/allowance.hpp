#pragma once

#include <algorithm>

namespace tickwire::free_game {

/// An amount that grows at a steady rate, up to a limit. Times are in seconds.
class Allowance {
public:
    struct Terms {
        double per_second = 0;
        double limit = 0;
        double initial = limit;
    };

    Allowance(Terms terms, double now) : terms_(terms), amount_(terms.initial), counted_until_(now) {}

    [[nodiscard]] double available(double now) const {
        return std::min(amount_ + (now - counted_until_) * terms_.per_second, terms_.limit);
    }

    /// Takes nothing unless it is all there.
    bool spend(double cost, double now) {
        if (cost > available(now)) return false;
        amount_ = available(now) - cost;
        counted_until_ = now;
        return true;
    }

private:
    Terms terms_;
    double amount_;
    double counted_until_;
};

}  // namespace tickwire::free_game
