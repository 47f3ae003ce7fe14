#pragma once

#include "services/bus/bus.hpp"
#include "services/runtime/rate_meter.hpp"

#include <vector>

namespace tickwire {

class Gateway;
class Hosting;
class Simulation;

/// Answers the consoles of a deployment for one thread. It only reads the rooms, which learn nothing of it.
class SurveyAgent {
public:
    struct Process {
        /// The same for the agents of one process, and unique among processes.
        std::uint64_t id = 0;
        std::string role;
        std::string machine;
        std::uint32_t pid = 0;
        TimePoint start{};
    };

    struct Usage {
        /// Since the process started.
        Duration cpu_time{};
        std::uint64_t memory_bytes = 0;
    };

    struct Options {
        /// Unique among the agents on the bus.
        std::uint64_t id = 1;
        Process process;
        std::function<Usage()> usage;
        /// Times the ticks while surveys come.
        std::function<TimePoint()> clock;
        /// What the thread runs. Any may be null, and the others must outlive the agent.
        Gateway* gateway = nullptr;
        Simulation* simulation = nullptr;
        Hosting* hosting = nullptr;
    };

    SurveyAgent(Bus& bus, Options options);
    SurveyAgent(const SurveyAgent&) = delete;
    SurveyAgent& operator=(const SurveyAgent&) = delete;

private:
    void handle_survey(std::string_view payload, TimePoint now);
    void handle_inspection_request(std::string_view payload, TimePoint now);
    /// The thread's own, and those of its hosts.
    [[nodiscard]] std::vector<Simulation*> simulations() const;

    Bus& bus_;
    Options options_;
    Duration cpu_time_{};
    RateMeter cpu_microseconds_;
    std::unique_ptr<Bus::Subscription> surveys_;
    std::unique_ptr<Bus::Subscription> inspection_requests_;
};

}  // namespace tickwire
