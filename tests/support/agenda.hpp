#pragma once

#include <tickwire/time.hpp>

#include <algorithm>
#include <functional>
#include <map>

namespace tickwire::testing {

/// A fake clock, and what is to happen when.
class Agenda {
public:
    explicit Agenda(TimePoint start) : now_(start) {}

    [[nodiscard]] TimePoint now() const { return now_; }
    [[nodiscard]] TimePoint next() const {
        return actions_.empty() ? TimePoint::max() : actions_.begin()->first;
    }

    /// Actions of the same time run in the order given.
    void at(TimePoint time, std::function<void()> action) { actions_.emplace(time, std::move(action)); }

    /// Moves the clock, and runs the first action if it is due.
    void step_to(TimePoint time) {
        now_ = std::max(now_, time);
        if (next() <= now_) actions_.extract(actions_.begin()).mapped()();
    }

private:
    TimePoint now_;
    std::multimap<TimePoint, std::function<void()>> actions_;
};

}  // namespace tickwire::testing
