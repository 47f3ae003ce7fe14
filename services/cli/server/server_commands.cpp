#include "services/cli/server/server_commands.hpp"

#include "services/cli/flags.hpp"
#include "services/cli/server/game_flags.hpp"
#include "services/cli/server/limit_flags.hpp"
#include "services/cli/server/serve.hpp"
#include "services/cli/store_flags.hpp"
#include "services/runtime/cores.hpp"
#include "services/runtime/log.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace tickwire::cli {
namespace {

void add_logging(Flags& flags) {
    static const std::map<std::string, log::Level> levels{{"debug", log::Level::debug},
                                                          {"info", log::Level::info},
                                                          {"warning", log::Level::warning},
                                                          {"error", log::Level::error},
                                                          {"off", log::Level::off}};
    flags.push_back({.name = "--log-level",
                     .help = "The least severe messages to log",
                     .target = [](const std::string& name) { log::set_level(levels.at(name)); },
                     .check = OneOf::keys_of(levels),
                     .default_text = "info"});
    const auto set_format = [](const std::string& name) {
        if (name == "json") log::use_json();
    };
    flags.push_back({.name = "--log-format",
                     .help = "With json, each line is an object",
                     .target = set_format,
                     .check = OneOf{{"text", "json"}},
                     .default_text = "text"});
}

void add_ports(Flags& flags, ServerOptions& options) {
    constexpr Range<int> any_port{0, UINT16_MAX};
    flags.push_back({"--host", "The address to listen on; 0.0.0.0 lets other machines in", &options.host});
    flags.push_back({"--port", "The port to listen on; 0 picks a free one", &options.port, any_port});
    flags.push_back({"--admin-host", "The admin port's address; by default, --host", &options.admin_host});
    flags.push_back(
        {"--admin-port", "Serve /metrics only here, beside the probes", &options.admin_port, any_port});
}

void add_trusted_proxies(Flags& flags, TrustedProxies& proxies) {
    const auto add = [&proxies](const std::string& list) {
        try {
            proxies.add(list);
        } catch (const std::invalid_argument& error) {
            throw UsageError("--trusted-proxy", error.what());
        }
    };
    flags.push_back(repeatable({.name = "--trusted-proxy",
                                .help = "Believe X-Forwarded-For from here; commas part several",
                                .value_name = "ADDRESS_OR_CIDR"},
                               add));
}

void add_issuer(Flags& flags, ServerOptions& options) {
    flags.push_back({.name = "--issuer",
                     .help = "Let in players with a token from this sign-in service, as 'iss' names it",
                     .target = &options.issuer.name,
                     .value_name = "ISS"});
    flags.push_back(
        repeatable({.name = "--audience",
                    .help = "What the 'aud' of the issuer's tokens must name",
                    .value_name = "AUD",
                    .splits_at_commas = true},
                   [&options](const std::string& name) { options.issuer.audiences.push_back(name); }));
    flags.push_back({.name = "--jwks",
                     .help = "The issuer's public keys",
                     .target = &options.jwks,
                     .value_name = "FILE_OR_URL"});
}

void check_issuer(const ServerOptions& options) {
    const std::vector<std::string>& audiences = options.issuer.audiences;
    if (options.issuer.name.empty() && audiences.empty() && options.jwks.empty()) return;
    if (options.issuer.name.empty()) throw UsageError("--issuer is required with --audience and --jwks");
    if (audiences.empty() || std::ranges::count(audiences, "") > 0)
        throw UsageError("--audience is required with --issuer");
    if (options.jwks.empty()) throw UsageError("--jwks is required with --issuer");
}

/// What `serve`, `gateway` and `simulation` share.
Command server_command(std::string name, std::string help, const std::shared_ptr<ServerOptions>& options) {
    Flags flags;
    // First, so that the log's format also applies to errors in the other flags.
    add_logging(flags);
    add_ports(flags, *options);
    options->threads = std::min(usable_cores(), ServerOptions::max_threads);
    flags.push_back({"--threads", "Event loops; by default, one for each core allowed", &options->threads,
                     Range<std::size_t>{1, ServerOptions::max_threads}});
    if (options->role != ServerRole::simulation) add_trusted_proxies(flags, options->limiter.proxies);
    add_limits(flags, *options);
    const auto run = [options] {
        if (!options->rates.is_valid()) throw UsageError("--send-every", "must not exceed --tick-rate");
        check_issuer(*options);
        serve(*options);
    };
    return {std::move(name), std::move(help), std::move(flags), run};
}

/// What `serve` and `gateway` share.
void add_access(Flags& flags, ServerOptions& options) {
    flags.push_back({.name = "--web",
                     .help = "Serve this folder in place of the built-in pages",
                     .target = &options.web.own,
                     .check = ExistingFolder{},
                     .value_name = "DIR"});
    add_secret(flags, "--secret", "Let in only those with a token that this has signed", options.secrets);
    add_secret(flags, "--second-secret", "Accept this one too, while changing over", options.secrets);
    add_secret(flags, "--host-secret", "Let in hosts with a token that this has signed",
               options.host_secrets);
    add_issuer(flags, options);
    flags.push_back(
        {.name = "--io-uring",
         .help = "With auto, sockets use io_uring where the kernel allows it",
         .target = [&options](const std::string& use) { options.may_use_io_uring = use == "auto"; },
         .check = OneOf{{"auto", "off"}},
         .default_text = "auto"});
    const auto allow = [&options](const std::string& origin) {
        if (options.origins.add(origin)) return;
        throw UsageError("--allow-origin", "'" + origin + "' is not an origin, such as https://game.example");
    };
    flags.push_back(repeatable({.name = "--allow-origin",
                                .help = "Let only this site's pages connect",
                                .value_name = "ORIGIN",
                                .splits_at_commas = true},
                               allow));
    flags.push_back(
        repeatable({.name = "--require-game",
                    .help = "Be unready while no simulation or host runs this game",
                    .value_name = "NAME",
                    .splits_at_commas = true},
                   [&options](const std::string& game) { options.required_games.push_back(game); }));
}

void add_drain_delay(Flags& flags, Duration& delay) {
    const Setter<double> set = [&delay](double seconds) {
        const bool is_in_range = seconds >= 0 && seconds <= 600;
        if (!is_in_range) throw UsageError("--drain-delay", "must be from 0 to 600 seconds");
        delay = from_seconds(seconds);
    };
    flags.push_back({.name = "--drain-delay",
                     .help = "Seconds to serve on, unready, before stopping",
                     .target = set,
                     .default_text = "0"});
}

Command serve_command(const Program& program) {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = ServerRole::both, .pages = {"/"}});
    Command command = server_command("serve", "Run the games and serve their pages, in one process", options);
    add_access(command.flags, *options);
    command.flags.push_back(
        data_flag("Keep rooms across restarts in this folder, which is made if need be", options->data));
    add_games(command, program, *options);
    return command;
}

Command gateway_command() {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = ServerRole::gateway, .pages = {"/"}});
    Command command = server_command("gateway", "Serve clients and pages, for simulations on NATS", options);
    add_access(command.flags, *options);
    add_nats(command.flags, options->nats);
    add_drain_delay(command.flags, options->drain_delay);
    return command;
}

Command simulation_command(const Program& program) {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = ServerRole::simulation, .port = 8081});
    Command command = server_command("simulation", "Run the games, for gateways on NATS", options);
    add_nats(command.flags, options->nats);
    add_games(command, program, *options);
    return command;
}

}  // namespace

std::vector<Command> server_commands(const Program& program) {
    return {serve_command(program), gateway_command(), simulation_command(program)};
}

}  // namespace tickwire::cli
