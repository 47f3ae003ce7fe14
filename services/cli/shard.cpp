#include "services/cli/shard.hpp"

#include "services/runtime/log.hpp"

#include <random>

namespace tickwire {
namespace {

/// How long a stopping gateway waits for its clients to answer its close frames.
constexpr Duration close_timeout = std::chrono::seconds{2};
/// For the games' background work, such as saving the scores of those who have just left.
constexpr Duration background_timeout = std::chrono::seconds{3};
/// For the same, and for the rooms to be handed over meanwhile.
constexpr Duration hand_over_timeout = std::chrono::seconds{5};

std::uint64_t random_id() {
    std::random_device source{"/dev/urandom"};
    return std::uniform_int_distribution<std::uint64_t>{1}(source);
}

}  // namespace

Shard::Shard(const ServerOptions& options, const std::filesystem::path& web_folder, Monitor& monitor,
             LocalStore::Contents& local_contents)
    : options_(options), reporter_(loop_.executor(), monitor), link_(make_link(local_contents)) {
    if (options.role != Role::gateway) {
        const SimulationRunner::Options chosen{.id = random_id(),
                                               .rates = options.rates,
                                               .max_rooms = options.max_rooms,
                                               .saves_rooms = options.role == Role::simulation};
        reporter_.watch(
            simulation_.emplace(loop_.executor(), link_->bus(), link_->store(), options.games, chosen));
    }
    if (options.role != Role::simulation) {
        const GatewayServer::Options chosen{.host = options.host,
                                            .port = options.port,
                                            .web_folder = web_folder,
                                            .has_metrics = !options.admin_port,
                                            .gateway = {.id = random_id()}};
        reporter_.watch(gateway_.emplace(loop_.executor(), link_->bus(), reporter_, chosen));
    }
    reporter_.report();
}

std::optional<Endpoint> Shard::endpoint() const {
    return gateway_ ? std::optional{gateway_->endpoint()} : std::nullopt;
}

bool Shard::stop() {
    if (gateway_) send_clients_away(*gateway_);
    if (simulation_) wind_down(*simulation_);
    link_->flush();
    return !simulation_ || simulation_->unfinished_jobs() == 0;
}

std::unique_ptr<Link> Shard::make_link(LocalStore::Contents& local_contents) {
    const auto after_delivery = [this] {
        if (simulation_) simulation_->reschedule();
    };
    if (options_.role == Role::both) return link_locally(loop_.executor(), local_contents, after_delivery);
    return link_to_nats(loop_.executor(), options_.nats, reporter_, after_delivery);
}

void Shard::send_clients_away(GatewayServer& gateway) {
    loop_.run_until([] { return false; }, options_.drain_delay);
    // Where the rooms end with this process, there is no seat to hold.
    gateway.drain(simulation_ ? CloseCode::going_away : CloseCode::restarting);
    if (!loop_.run_until([&] { return gateway.websocket_count() == 0; }, close_timeout)) {
        log::info("connections that did not close in time: " + std::to_string(gateway.websocket_count()));
    }
}

void Shard::wind_down(SimulationRunner& simulation) {
    const bool hands_over = options_.role == Role::simulation;
    // Without a successor, it is enough that the games hear of the players who have just left.
    hands_over ? simulation.drain() : link_->flush();

    const auto keeps_rooms = [&] { return hands_over && !simulation.is_drained(); };
    loop_.run_until([&] { return !keeps_rooms() && simulation.unfinished_jobs() == 0; },
                    hands_over ? hand_over_timeout : background_timeout);
    if (keeps_rooms()) log::warning("some rooms were not handed over in time, and will be rolled back");
    if (const std::size_t jobs = simulation.unfinished_jobs(); jobs > 0) {
        log::warning("background jobs that did not finish in time: " + std::to_string(jobs));
    }
}

}  // namespace tickwire
