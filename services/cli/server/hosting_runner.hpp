#pragma once

#include "services/hosting/hosting.hpp"
#include "services/runtime/event_loop.hpp"
#include "services/runtime/monitor.hpp"

namespace tickwire {

/// Runs a `Hosting` on the real clock. The event loop must not run after the runner is destroyed.
class HostingRunner final : public Monitored {
public:
    HostingRunner(const Executor& executor, Bus& bus, Store& store, Hosting::Options options);

    [[nodiscard]] Hosting& hosting() { return hosting_; }

    /// Call it after deliveries from the bus, which may have brought the deadline forward.
    void reschedule();

    void report(MetricsPage& page) const override;

private:
    Hosting hosting_;
    Timer timer_;
    TimePoint scheduled_ = TimePoint::max();
};

}  // namespace tickwire
