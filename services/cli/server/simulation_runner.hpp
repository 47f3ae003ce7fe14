#pragma once

#include "services/runtime/event_loop.hpp"
#include "services/runtime/metrics.hpp"
#include "services/runtime/monitor.hpp"
#include "services/runtime/worker_pool.hpp"
#include "services/simulation/simulation.hpp"

namespace tickwire {

/// Runs a `Simulation` on the real clock. The event loop must not run after the runner is destroyed.
class SimulationRunner final : public Monitored {
public:
    /// Throws std::invalid_argument, naming the cause, for a bad game or rate.
    SimulationRunner(const Executor& executor, Bus& bus, Store& store, std::vector<GameDefinition> games,
                     Simulation::Options options);

    /// Call it after deliveries from the bus, which may have brought the deadline forward.
    void reschedule();

    [[nodiscard]] Simulation& simulation() { return simulation_; }

    /// Takes no more rooms, and hands over the current rooms.
    void drain();
    [[nodiscard]] bool is_drained() const { return simulation_.is_drained(); }
    [[nodiscard]] TimePoint drain_deadline() const { return simulation_.drain_deadline(monotonic_now()); }

    /// The games' background jobs. The destructor waits for the jobs that have begun.
    [[nodiscard]] std::size_t unfinished_jobs() const { return workers_.unfinished(); }

    [[nodiscard]] std::optional<std::string> why_unready() const override;
    void report(MetricsPage& page) const override;

private:
    [[nodiscard]] Simulation::Options with_workers(Simulation::Options options);
    void run_in_background(std::function<void()> work, std::function<void(TimePoint)> done);
    void wait_for_deadline();
    void advance();

    const Store& store_;
    Simulation simulation_;
    WorkerPool workers_;
    Timer timer_;
    prometheus::Histogram tick_seconds_;
};

}  // namespace tickwire
