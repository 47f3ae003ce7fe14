#pragma once

#include <tickwire/time.hpp>

#include <cstdint>

namespace tickwire {

/// Turns a count into a rate for whoever looks now and then. While nobody looks, it costs an addition.
class RateMeter {
public:
    void add(std::uint64_t count) { count_ += count; }

    /// The rate since the previous look. It is 0 at the first look, and at the first after a long pause.
    [[nodiscard]] double per_second(TimePoint now) {
        const Duration elapsed = now - start_;
        if (elapsed < shortest) return rate_;
        rate_ = elapsed > longest ? 0 : static_cast<double>(count_) / to_seconds(elapsed);
        count_ = 0;
        start_ = now;
        return rate_;
    }

private:
    /// Looks that follow each other more closely share one measurement.
    static constexpr Duration shortest = std::chrono::milliseconds{400};
    static constexpr Duration longest = std::chrono::seconds{10};

    std::uint64_t count_ = 0;
    TimePoint start_{};
    double rate_ = 0;
};

}  // namespace tickwire
