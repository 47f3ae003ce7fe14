#pragma once

#include <tickwire/time.hpp>

#include <mutex>

namespace tickwire {

/// Rate-limits a log message that clients can cause, so that they cannot fill the log. Thread-safe.
class LogBudget {
public:
    static constexpr int lines_per_minute = 10;

    /// Whether another line may be written.
    [[nodiscard]] bool spend(TimePoint now) {
        const std::scoped_lock lock{mutex_};
        if (now >= renewal_) {
            renewal_ = now + std::chrono::minutes{1};
            left_ = lines_per_minute;
        }
        if (left_ == 0) return false;
        --left_;
        return true;
    }

private:
    std::mutex mutex_;
    TimePoint renewal_ = TimePoint::min();
    int left_ = 0;
};

}  // namespace tickwire
