#pragma once

#include <tickwire/time.hpp>

#include <mutex>

namespace tickwire {

/// Keeps a kind of line that clients can cause from filling the log. Any thread may use it.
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
