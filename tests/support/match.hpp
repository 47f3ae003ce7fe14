#pragma once

#include "services/bus/local_bus.hpp"
#include "services/simulation/simulation.hpp"
#include "tests/support/virtual_client.hpp"

namespace tickwire::testing {

/// A simulation, a gateway and any number of clients, on a fake clock that jumps from deadline to deadline.
class Match {
public:
    struct Options {
        Rates rates;
        /// How long the machine has been up.
        Duration uptime = std::chrono::hours{1};
        std::size_t max_rooms = Simulation::Options{}.max_rooms;
        /// How long each piece of background work takes.
        Duration work_time = std::chrono::milliseconds{200};
    };

    explicit Match(GameDefinition game) : Match(std::move(game), Options{}) {}
    Match(GameDefinition game, Options options);

    /// The game may be left out of the options.
    VirtualClient& join(ClientOptions options = {}, Link link = {});
    /// A socket on which the test itself speaks.
    VirtualSocket& connect(Link link = {});

    void run_for(Duration duration);
    /// The simulation does not step in the coming `duration`.
    void stall_simulation(Duration duration) { stalled_until_ = now() + duration; }
    void lose_next_publication() { lossy_bus_.loses_next_publication = true; }

    [[nodiscard]] TimePoint now() const { return agenda_.now(); }
    [[nodiscard]] Agenda& agenda() { return agenda_; }
    [[nodiscard]] LocalBus& bus() { return bus_; }
    [[nodiscard]] Gateway& gateway() { return gateway_; }
    [[nodiscard]] Simulation& simulation() { return simulation_; }
    /// What the simulation has logged.
    [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

private:
    /// The simulation's end of the bus.
    struct LossyBus final : Bus {
        explicit LossyBus(Bus& real) : bus(real) {}

        void publish(std::string_view subject, std::string payload) override;
        std::unique_ptr<Subscription> subscribe(std::string subject, Handler handler) override {
            return bus.subscribe(std::move(subject), std::move(handler));
        }
        std::size_t max_payload_bytes() const override { return bus.max_payload_bytes(); }

        Bus& bus;
        bool loses_next_publication = false;
    };

    [[nodiscard]] Simulation::Options simulation_options(const Options& options);
    void advance_gateway();
    [[nodiscard]] TimePoint next_deadline();

    std::string game_;
    Agenda agenda_;
    std::vector<std::string> notices_;
    std::uint64_t tokens_made_ = 0;
    LocalBus bus_;
    LossyBus lossy_bus_{bus_};
    Simulation simulation_;
    Gateway gateway_;
    TimePoint stalled_until_{};
    std::deque<VirtualClient> clients_;
    std::deque<VirtualSocket> sockets_;
};

}  // namespace tickwire::testing
