#pragma once

#include "services/runtime/event_loop.hpp"
#include "services/runtime/metrics.hpp"
#include "services/runtime/monitor.hpp"
#include "services/simulation/simulation.hpp"

namespace tickwire {

/// A simulation on the real clock. The event loop must not run after it is destroyed.
class SimulationRunner final : public Monitored {
public:
    /// Throws std::invalid_argument, naming the cause, for a bad game or rate.
    SimulationRunner(const Executor& executor, Bus& bus, std::vector<GameDefinition> games, Rates rates);

    /// Call it after deliveries from the bus, which may have brought the deadline forward.
    void reschedule();

    void report(MetricsPage& page) const override;

private:
    void wait_for_deadline();
    void advance();

    Simulation simulation_;
    Timer timer_;
    prometheus::Histogram tick_seconds_;
};

}  // namespace tickwire
