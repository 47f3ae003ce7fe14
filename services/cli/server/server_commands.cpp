#include "services/cli/commands.hpp"
#include "services/cli/common_flags.hpp"
#include "services/cli/server/limit_flags.hpp"
#include "services/cli/server/serve.hpp"
#include "services/runtime/cores.hpp"
#include "services/runtime/log.hpp"

#include <map>
#include <memory>

namespace tickwire {
namespace {

void add_logging(CLI::App& command) {
    static const std::map<std::string, log::Level> levels{{"debug", log::Level::debug},
                                                          {"info", log::Level::info},
                                                          {"warning", log::Level::warning},
                                                          {"error", log::Level::error},
                                                          {"off", log::Level::off}};
    command
        .add_option_function<std::string>(
            "--log-level", [](const std::string& name) { log::set_level(levels.at(name)); },
            "The least severe messages to log")
        ->check(CLI::IsMember(levels))
        ->default_str("info");
    const auto set_format = [](const std::string& name) {
        if (name == "json") log::use_json();
    };
    command.add_option_function<std::string>("--log-format", set_format, "With json, each line is an object")
        ->check(CLI::IsMember({"text", "json"}))
        ->default_str("text");
}

void add_limits(CLI::App& command, ServerOptions& options) {
    for (const LimitFlag& flag : limit_flags(options)) {
        command.add_option_function<std::size_t>(flag.name, flag.set, flag.description)
            ->check(CLI::Range(flag.least, flag.most))
            ->default_str(std::to_string(flag.by_default))
            ->group("Limits");
    }
}

void add_trusted_proxies(CLI::App& command, TrustedProxies& proxies) {
    const auto add = [&proxies](const std::string& list) {
        try {
            proxies.add(list);
        } catch (const std::invalid_argument& error) {
            throw CLI::ValidationError("--trusted-proxy", error.what());
        }
    };
    add_repeatable(command, "--trusted-proxy", "Believe X-Forwarded-For from here; commas part several", add)
        ->type_name("ADDRESS_OR_CIDR");
}

/// What `serve`, `gateway` and `simulation` share. The command keeps the options alive.
CLI::App& add_server(CLI::App& app, const std::string& name, const std::string& description,
                     const std::shared_ptr<ServerOptions>& options) {
    CLI::App& command = *app.add_subcommand(name, description);
    // Flags take effect in this order, and the log's format should hold for complaints about the rest.
    add_logging(command);
    command.add_option("--host", options->host, "The address to listen on; 0.0.0.0 lets other machines in");
    command.add_option("--port", options->port, "The port to listen on; 0 picks a free one")
        ->check(CLI::Range(0, UINT16_MAX));
    command.add_option("--admin-host", options->admin_host, "The admin port's address; by default, --host");
    command.add_option("--admin-port", options->admin_port, "Serve /metrics only here, beside the probes")
        ->check(CLI::Range(0, UINT16_MAX));
    options->threads = std::min(usable_cores(), ServerOptions::max_threads);
    command.add_option("--threads", options->threads, "Event loops; by default, one for each core allowed")
        ->check(CLI::Range(std::size_t{1}, ServerOptions::max_threads));
    if (options->role != ServerRole::simulation) add_trusted_proxies(command, options->limiter.proxies);
    add_limits(command, *options);
    command.callback([options] {
        if (!options->rates.is_valid())
            throw CLI::ValidationError("--send-every", "must not exceed --tick-rate");
        serve(*options);
    });
    return command;
}

/// Throws for a name that no game has. "none" is for a server whose games all come from hosts.
void keep_only(const std::vector<std::string>& names, std::vector<GameDefinition>& games) {
    for (const std::string& name : names) {
        if (name == "none" || std::ranges::count(games, name, &GameDefinition::name) != 0) continue;
        std::string message = "there is no game '" + name + "'; this program has:";
        for (const GameDefinition& game : games) message += " " + game.name;
        throw CLI::ValidationError("--games", message);
    }
    std::erase_if(games,
                  [&](const GameDefinition& game) { return std::ranges::count(names, game.name) == 0; });
}

void add_games(CLI::App& command, const Program& program, ServerOptions& options) {
    options.games = program.games;
    command.add_option("--tick-rate", options.rates.tick_rate, "Frames simulated per second")
        ->check(CLI::Range(1, Rates::max_tick_rate));
    command
        .add_option("--send-every", options.rates.send_every, "Frames per snapshot, at most a second's worth")
        ->check(CLI::Range(1, Rates::max_tick_rate));
    for (const GameFlag& flag : program.game_flags) {
        const auto load = [&flag, &options](const std::string& value) {
            GameDefinition game = flag.load(value);
            std::erase_if(options.games,
                          [&](const GameDefinition& other) { return other.name == game.name; });
            options.games.push_back(std::move(game));
            if (!flag.page.empty() && options.role == ServerRole::both) options.pages.push_back(flag.page);
        };
        command.add_option_function<std::string>(flag.name, load, flag.description)
            ->type_name(flag.value_name);
    }
    // Last, so that it sees the games that those flags have added.
    command
        .add_option_function<std::vector<std::string>>(
            "--games", [&options](const std::vector<std::string>& names) { keep_only(names, options.games); },
            "Run only these of the program's games, with commas between, or none")
        ->type_name("NAMES")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all();
}

void add_nats(CLI::App& command, NatsOptions& nats) {
    command
        .add_option("--nats", nats.url, "The NATS server, such as nats://127.0.0.1:4222; commas part several")
        ->type_name("URL")
        ->required();
    command.add_option("--nats-credentials", nats.credentials_file, "A .creds file to sign in with")
        ->type_name("FILE");
    command.add_option("--nats-ca", nats.ca_file, "Use TLS, and trust the authorities in this PEM file")
        ->type_name("FILE");
    command.add_option("--nats-replicas", nats.replicas, "Copies of each bucket that this process creates")
        ->check(CLI::Range(1, 5));
}

/// What `serve` and `gateway` share.
void add_access(CLI::App& command, ServerOptions& options) {
    command.add_option("--web", options.web_folder, "Serve this folder in place of the built-in pages")
        ->type_name("DIR")
        ->check(CLI::ExistingDirectory.description(""));
    add_secret(command, "--secret", "Let in only those with a token that this has signed", options.secrets);
    add_secret(command, "--second-secret", "Accept this one too, while changing over", options.secrets);
    const auto allow = [&options](const std::string& origin) {
        if (!options.origins.add(origin))
            throw CLI::ValidationError("--allow-origin",
                                       "'" + origin + "' is not an origin, such as https://game.example");
    };
    add_repeatable(command, "--allow-origin", "Let only this site's pages connect", allow)
        ->type_name("ORIGIN")
        ->delimiter(',');
}

void add_serve(CLI::App& app, const Program& program) {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = ServerRole::both, .pages = {"/"}});
    CLI::App& command =
        add_server(app, "serve", "Run the games and serve their pages, in one process", options);
    add_access(command, *options);
    add_games(command, program, *options);
}

void add_gateway(CLI::App& app) {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = ServerRole::gateway, .pages = {"/"}});
    CLI::App& command =
        add_server(app, "gateway", "Serve clients and pages, for simulations on NATS", options);
    add_access(command, *options);
    add_nats(command, options->nats);
    const auto set_delay = [&delay = options->drain_delay](double seconds) {
        const bool is_in_range = seconds >= 0 && seconds <= 600;
        if (!is_in_range) throw CLI::ValidationError("--drain-delay", "must be from 0 to 600 seconds");
        delay = from_seconds(seconds);
    };
    command
        .add_option_function<double>("--drain-delay", set_delay,
                                     "Seconds to serve on, unready, before stopping")
        ->default_str("0");
}

void add_simulation(CLI::App& app, const Program& program) {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = ServerRole::simulation, .port = 8081});
    CLI::App& command = add_server(app, "simulation", "Run the games, for gateways on NATS", options);
    add_nats(command, options->nats);
    add_games(command, program, *options);
}

}  // namespace

void add_server_commands(CLI::App& app, const Program& program) {
    add_serve(app, program);
    add_gateway(app);
    add_simulation(app, program);
}

}  // namespace tickwire
