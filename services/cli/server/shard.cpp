#include "services/cli/server/shard.hpp"

#include "services/cli/secrets.hpp"
#include "services/console/page_files.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/process.hpp"

#include <random>

namespace tickwire {
namespace {

/// How long a stopping gateway waits for its clients to answer its close frames.
constexpr Duration close_timeout = std::chrono::seconds{2};
/// How long to wait for the games' background jobs, such as saving the scores of players who have just left.
constexpr Duration background_timeout = std::chrono::seconds{3};

std::uint64_t random_id() {
    std::random_device source{"/dev/urandom"};
    return std::uniform_int_distribution<std::uint64_t>{1}(source);
}

void log_notice(const Notice& notice) {
    (notice.is_failure ? log::error : log::info)(notice.text);
}

SimulationOptions new_simulation(const ServerOptions& options, SharedState& shared) {
    return {.id = random_id(),
            .rates = options.rates,
            .max_rooms = options.max_rooms,
            .shared_room_count = &shared.room_count,
            .max_saves = options.max_saves,
            .room_limits = options.room_limits,
            .replaces_silent_peers = options.role != ServerRole::both,
            .saves_rooms = options.has_lasting_store(),
            .notify = log_notice,
            .first_epoch = wall_clock_microseconds()};
}

SurveyAgent::Process this_process(ServerRole role) {
    return {.id = random_id(),
            .role = role == ServerRole::both      ? "serve"
                    : role == ServerRole::gateway ? "gateway"
                                                  : "simulation",
            .machine = process::machine_name(),
            .pid = process::id(),
            .start = monotonic_now()};
}

}  // namespace

SharedState::SharedState(const ServerOptions& options)
    : limiter(options.limiter),
      process(this_process(options.role)),
      console_key(options.secrets.empty() ? make_console_key() : "") {
    if (!options.data.empty())
        store.emplace<sqlite::StoreThread>(options.data, sqlite::DataFolder::Access::server);
    if (!options.jwks.empty()) keys = std::make_unique<KeyFetcher>(options.issuer, options.jwks);
}

Shard::Shard(const ServerOptions& options, SharedState& shared)
    : options_(options), reporter_(loop_.executor(), shared.monitor), link_(make_link(shared)) {
    if (options.role != ServerRole::gateway) {
        reporter_.watch(simulation_.emplace(loop_.executor(), link_->bus(), link_->store(), options.games,
                                            new_simulation(options, shared)));
    }
    if (options.role != ServerRole::simulation) start_gateway(shared);
    if (gateway_) start_console(shared);
    survey_agent_.emplace(
        link_->bus(),
        SurveyAgent::Options{
            .id = random_id(),
            .process = shared.process,
            .usage = [] { return SurveyAgent::Usage{process::cpu_time(), process::memory_bytes()}; },
            .clock = monotonic_now,
            .gateway = gateway_ ? &gateway_->gateway() : nullptr,
            .simulation = simulation_ ? &simulation_->simulation() : nullptr,
            .hosting = hosting_ ? &hosting_->hosting() : nullptr});
    reporter_.report();
}

void Shard::catch_up() {
    loop_.poll();
    reporter_.report();
}

bool Shard::stop(std::latch& clients_gone) {
    if (gateway_ && hosting_) disconnect_clients(*gateway_, hosting_->hosting());
    clients_gone.count_down();
    // This shard's games must still be told of players who leave through other threads.
    if (options_.role == ServerRole::both)
        loop_.run_until([&] { return clients_gone.try_wait(); }, close_timeout);
    if (simulation_) stop_simulation(*simulation_);
    link_->flush();
    return !simulation_ || simulation_->unfinished_jobs() == 0;
}

Duration Shard::longest_stop(const ServerOptions& options) {
    return options.drain_delay + 2 * close_timeout + HandoverQueue::disconnected_patience;
}

std::unique_ptr<BusLink> Shard::make_link(SharedState& shared) {
    const auto after_delivery = [this] {
        if (simulation_) simulation_->reschedule();
        if (hosting_) hosting_->reschedule();
    };
    if (options_.role != ServerRole::both)
        return link_to_nats(loop_.executor(), options_.nats, reporter_, after_delivery);
    if (options_.threads == 1) return link_locally(loop_.executor(), shared.store, after_delivery);
    return link_to_threads(loop_.executor(), shared.hub, shared.store, reporter_, after_delivery);
}

void Shard::start_gateway(SharedState& shared) {
    const VerifyToken verify_token = token_verifier(options_.secrets, shared.keys.get());
    std::vector<std::string> host_secrets = options_.host_secrets;
    host_secrets.insert(host_secrets.end(), options_.secrets.begin(), options_.secrets.end());
    HostingRunner& hosts = hosting_.emplace(
        loop_.executor(), link_->bus(), link_->store(),
        Hosting::Options{.max_hosts = options_.max_hosts,
                         .shared_host_count = &shared.host_count,
                         .declaration_timeout = options_.gateway.join_timeout,
                         .verify_token = token_verifier(std::move(host_secrets), shared.keys.get()),
                         .simulation = [this, &shared] { return new_simulation(options_, shared); },
                         .has_lasting_store = options_.has_lasting_store(),
                         .notify = log_notice});
    reporter_.watch(hosts);

    GatewayServer::Options chosen{.web = options_.web,
                                  .has_metrics = !options_.admin_port,
                                  .limits = options_.connection,
                                  .gateway = options_.gateway,
                                  .origins = options_.origins,
                                  .hosting = &hosts.hosting(),
                                  .gzip = &shared.gzip,
                                  .required_games = options_.required_games,
                                  .may_use_io_uring = options_.may_use_io_uring,
                                  .shares_clock_with_rooms = options_.role == ServerRole::both};
    chosen.gateway.id = random_id();
    chosen.gateway.verify_token = verify_token;
    if (shared.keys) chosen.gateway.find_key = std::bind_front(&KeyFetcher::find_key, shared.keys.get());
    reporter_.watch(gateway_.emplace(loop_.executor(), link_->bus(), reporter_, shared.limiter, chosen));
}

void Shard::start_console(const SharedState& shared) {
    Console::Options console{.id = random_id(),
                             .check_credential = shared.console_key.empty()
                                                     ? require_admin_token(token_verifier(options_.secrets))
                                                     : require_key(shared.console_key),
                             .log = log::info};
    console_.emplace(loop_.executor(), link_->bus(), gateway_->gateway().commands(), std::move(console));
    const auto reaches = [files = StaticFiles{options_.web}](const HttpRequest& request) {
        return request.is_local && !files.has_own(ConsoleRoute::page_path);
    };
    gateway_->set_console(console_->console(),
                          options_.admin_port ? ConsoleRoute{} : ConsoleRoute{reaches, console_page_files()});
}

void Shard::disconnect_clients(GatewayServer& gateway, const Hosting& hosting) {
    loop_.run_until([] { return false; }, options_.drain_delay);
    // If the rooms end with this process, clients have no seat to resume.
    gateway.drain(options_.has_lasting_store() ? CloseCode::restarting : CloseCode::going_away);
    const auto deadline = [&] { return hosting.shutdown_deadline() + close_timeout; };
    for (TimePoint now = monotonic_now(); now < deadline(); now = monotonic_now()) {
        busy_until_ = deadline() + longest_stop(options_);
        if (loop_.run_until([&] { return hosting.is_idle(); }, deadline() - now)) break;
    }
    loop_.run_until([&] { return gateway.websocket_count() == 0; }, close_timeout);
    if (gateway.websocket_count() > 0) {
        log::info("connections that did not close in time: " + std::to_string(gateway.websocket_count()));
    }
}

void Shard::stop_simulation(SimulationRunner& simulation) {
    // The games must be told of the players who have just gone.
    if (options_.role == ServerRole::both) link_->flush();
    const bool hands_over = options_.has_lasting_store();
    if (hands_over) simulation.drain();

    const auto keeps_rooms = [&] { return hands_over && !simulation.is_drained(); };
    const auto is_done = [&] { return !keeps_rooms() && simulation.unfinished_jobs() == 0; };
    const TimePoint start = monotonic_now();
    const auto deadline = [&] {
        return hands_over ? simulation.drain_deadline() : start + background_timeout;
    };
    for (TimePoint now = start; now < deadline(); now = monotonic_now()) {
        busy_until_ = deadline() + close_timeout;
        if (loop_.run_until(is_done, deadline() - now)) break;
    }
    if (keeps_rooms()) log::warning("some rooms were not handed over in time, and will be rolled back");
    if (const std::size_t jobs = simulation.unfinished_jobs(); jobs > 0) {
        log::warning("background jobs that did not finish in time: " + std::to_string(jobs));
    }
}

}  // namespace tickwire
