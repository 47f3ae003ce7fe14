#pragma once

#include "services/bus/local_store.hpp"
#include "services/hosting/hosting.hpp"
#include "services/simulation/simulation.hpp"
#include "tests/support/virtual_bus.hpp"
#include "tests/support/virtual_client.hpp"

namespace tickwire::testing {

/// Simulations, gateways and clients, on a fake clock that jumps from deadline to deadline. It starts with
/// one simulation and one gateway. Both kinds are numbered from 0, in the order in which they were added.
class Match {
public:
    struct Options {
        Rates rates;
        /// How long the machine has been up.
        Duration uptime = std::chrono::hours{1};
        std::size_t max_rooms = Simulation::Options{}.max_rooms;
        std::size_t max_saves = Simulation::Options{}.max_saves;
        RoomLimits room_limits;
        ClientLimits client_limits;
        /// How long each piece of background work takes.
        Duration work_time = std::chrono::milliseconds{200};
        std::uint32_t seed = 1;
        VerifyToken verify_token;
        FindKey find_key;
    };

    struct StoreLimits {
        /// Each process's writes take this long, one after the other.
        Duration write_time{};
        bool is_full = false;
    };

    explicit Match(GameDefinition game) : Match(std::move(game), Options{}) {}
    Match(GameDefinition game, const Options& options);

    /// The game may be left out of the options. Each connection goes to the next live gateway in turn.
    VirtualClient& join(ClientOptions options = {}, Link link = {});
    /// A socket on which the test itself speaks.
    VirtualSocket& connect(Link link = {});

    void run_for(Duration duration);

    /// With the match's game, unless another build of it is given. `version` is that of its checkpoints.
    void add_simulation(const std::optional<GameDefinition>& game = {},
                        std::uint32_t version = checkpoint_version);
    void crash_simulation(std::size_t index);
    void drain_simulation(std::size_t index) { simulation(index).drain(now()); }
    /// It does nothing at all in the coming `duration`.
    void stall_simulation(Duration duration, std::size_t index = 0);
    /// It runs on, but reaches neither the bus nor the store.
    void isolate_simulation(std::size_t index, bool is_isolated) {
        processes_.at(index).port.is_cut = is_isolated || !processes_.at(index).simulation;
    }

    void add_gateway();
    /// Its clients' connections are reset.
    void crash_gateway(std::size_t index);
    void isolate_gateway(std::size_t index, bool is_isolated) {
        gateways_.at(index).port.is_cut = is_isolated || gateways_.at(index).is_dead;
    }

    /// A place for hosts to connect to, in a process of its own.
    Hosting& add_hosting(Hosting::Options options = {});
    /// The last that was added stops without a word.
    void crash_hosting();

    void lose_next_publication();

    [[nodiscard]] TimePoint now() const { return agenda_.now(); }
    [[nodiscard]] Agenda& agenda() { return agenda_; }
    [[nodiscard]] VirtualBus& bus() { return bus_; }
    [[nodiscard]] LocalStore::Contents& store() { return stored_; }
    [[nodiscard]] StoreLimits& store_limits() { return store_limits_; }
    [[nodiscard]] Gateway& gateway(std::size_t index = 0) { return gateways_.at(index).gateway; }
    [[nodiscard]] Simulation& simulation(std::size_t index = 0) {
        return processes_.at(index).simulation.value();
    }
    /// What the simulations have logged.
    [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

private:
    /// The process of a simulation or a hosting, and its way to the store, which is as unreliable as the bus.
    struct Process final : Store {
        explicit Process(Match& of);

        void get(Key key, Done done) override;
        void put(Key key, Revision expected, MakeValue make_value, Done done) override;
        void erase(Key key, Revision before, Done done) override;
        void erase_under(Key parent, Revision before, Done done) override;
        void list(Bucket bucket, Done done) override { store.list(bucket, answering(std::move(done))); }
        [[nodiscard]] std::size_t save_count() const override { return store.save_count(); }
        [[nodiscard]] bool wait_if_backlogged(const std::function<void(TimePoint)>& turn) override;
        [[nodiscard]] std::optional<std::string> why_unwritable() const override;
        [[nodiscard]] std::size_t max_value_bytes() const override { return port.max_payload_bytes(); }
        [[nodiscard]] Duration retention() const override { return store.retention(); }
        [[nodiscard]] std::uint64_t incarnation() const override { return store.incarnation(); }

        /// Runs the action after the delay, or once the process is no longer stalled, and never if it is
        /// dead.
        void later(Duration delay, std::function<void(TimePoint)> action);
        [[nodiscard]] Done answering(Done done);
        [[nodiscard]] bool has_room() const {
            return writes_end - match.now() < std::chrono::milliseconds{100};
        }
        void give_turns(TimePoint now);

        Match& match;
        VirtualBus::Port& port;
        LocalStore store;
        TimePoint stalled_until{};
        TimePoint writes_end{};
        std::deque<std::function<void(TimePoint)>> turns;
        std::optional<Simulation> simulation;
        std::optional<Hosting> hosting;
    };

    struct GatewayProcess {
        GatewayProcess(VirtualBus::Port& through, Gateway::Options options)
            : port(through), gateway(port, std::move(options)) {}

        VirtualBus::Port& port;
        Gateway gateway;
        bool is_dead = false;
    };

    [[nodiscard]] Simulation::Options new_simulation();
    [[nodiscard]] Gateway* next_gateway();
    void advance_gateways();
    void advance_simulations();
    [[nodiscard]] TimePoint next_deadline();

    GameDefinition game_;
    Options options_;
    Agenda agenda_;
    std::vector<std::string> notices_;
    std::uint64_t simulations_made_ = 0;
    std::uint64_t tokens_made_ = 0;
    std::uint64_t codes_made_ = 0;
    std::size_t connections_made_ = 0;
    VirtualBus bus_;
    LocalStore::Contents stored_;
    StoreLimits store_limits_;
    std::deque<Process> processes_;
    std::deque<GatewayProcess> gateways_;
    std::deque<VirtualClient> clients_;
    std::deque<VirtualSocket> sockets_;
};

}  // namespace tickwire::testing
