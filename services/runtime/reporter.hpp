#pragma once

#include "services/runtime/event_loop.hpp"
#include "services/runtime/monitor.hpp"

namespace tickwire {

/// Sends the monitor regular reports on the parts of one event loop. The reports also show that the loop is
/// not stuck.
class Reporter {
public:
    static constexpr Duration interval = std::chrono::milliseconds{100};

    Reporter(const Executor& executor, Monitor& monitor);

    /// The part must live for as long as the loop runs.
    void watch(const Monitored& part) { parts_.push_back(&part); }

    /// Reports at once, so that a probe answered on this loop is up to date.
    void report();

    [[nodiscard]] const Monitor& monitor() const { return monitor_; }

private:
    void wait();

    Monitor& monitor_;
    std::size_t loop_index_;
    std::vector<const Monitored*> parts_;
    Timer timer_;
};

}  // namespace tickwire
