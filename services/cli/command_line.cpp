// CLI11 is slow to compile, so every command's flags are declared here. Each command is a plain function.

#include <tickwire/main.hpp>

#include "services/cli/bots.hpp"
#include "services/cli/health.hpp"
#include "services/cli/limit_flags.hpp"
#include "services/cli/protobuf_log.hpp"
#include "services/cli/secrets.hpp"
#include "services/cli/serve.hpp"
#include "services/cli/token.hpp"
#include "services/cli/watch.hpp"
#include "services/runtime/cores.hpp"
#include "services/runtime/log.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>

namespace tickwire {
namespace {

constexpr int usage_status = 2;
constexpr const char* token_help = "For a server that has a secret";
constexpr const char* url_help = "The server, such as ws://127.0.0.1:8080";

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

/// Hands `add` each value of a repeatable flag.
CLI::Option* add_repeatable(CLI::App& command, const std::string& flag, const std::string& description,
                            const std::function<void(const std::string&)>& add) {
    const auto add_all = [add](const std::vector<std::string>& values) {
        std::ranges::for_each(values, add);
    };
    return command.add_option_function<std::vector<std::string>>(flag, add_all, description + "; repeatable")
        ->allow_extra_args(false)
        ->take_all();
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
    if (options->role != Role::simulation) add_trusted_proxies(command, options->admission.proxies);
    add_limits(command, *options);
    command.callback([options] {
        if (!options->rates.is_valid())
            throw CLI::ValidationError("--send-every", "must not exceed --tick-rate");
        serve(*options);
    });
    return command;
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
            if (!flag.page.empty() && options.role == Role::both) options.pages.push_back(flag.page);
        };
        command.add_option_function<std::string>(flag.name, load, flag.description)
            ->type_name(flag.value_name);
    }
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
    command.add_option("--nats-replicas", nats.replicas, "Copies of each bucket that a simulation creates")
        ->check(CLI::Range(1, 5));
}

/// The flag, and the same with "-file". Neither is bound to a variable, whose value --help would show.
void add_secret(CLI::App& command, const std::string& flag, const std::string& description,
                std::vector<std::string>& secrets) {
    const auto add = [&secrets](const std::string& given_by, const std::string& secret) {
        if (secret.empty()) throw CLI::ValidationError(given_by, "the secret is empty");
        warn_if_short(secret);
        secrets.push_back(secret);
    };
    const auto add_from_file = [add, file_flag = flag + "-file"](const std::string& path) {
        try {
            add(file_flag, read_secret(path));
        } catch (const std::invalid_argument& error) {
            throw CLI::ValidationError(file_flag, error.what());
        }
    };
    CLI::Option* direct =
        command.add_option_function<std::string>(flag, std::bind_front(add, flag), description);
    command.add_option_function<std::string>(flag + "-file", add_from_file, "The same, from a file")
        ->type_name("FILE")
        ->excludes(direct);
}

void add_pairs(CLI::App& command, const std::string& flag, const std::string& description,
               std::vector<JoinOption>& pairs) {
    add_repeatable(command, flag, description, [&pairs, flag](const std::string& pair) {
        const std::size_t sign = pair.find('=');
        if (sign == 0 || sign == std::string::npos) throw CLI::ValidationError(flag, "must be NAME=VALUE");
        pairs.push_back({pair.substr(0, sign), pair.substr(sign + 1)});
    })->type_name("NAME=VALUE");
}

void add_access(CLI::App& command, ServerOptions& options) {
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
    const auto options = std::make_shared<ServerOptions>(ServerOptions{.role = Role::both, .pages = {"/"}});
    CLI::App& command =
        add_server(app, "serve", "Run the games and serve their pages, in one process", options);
    add_access(command, *options);
    add_games(command, program, *options);
}

void add_gateway(CLI::App& app) {
    const auto options =
        std::make_shared<ServerOptions>(ServerOptions{.role = Role::gateway, .pages = {"/"}});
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
        std::make_shared<ServerOptions>(ServerOptions{.role = Role::simulation, .port = 8081});
    CLI::App& command = add_server(app, "simulation", "Run the games, for gateways on NATS", options);
    add_nats(command, options->nats);
    add_games(command, program, *options);
}

void add_health(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("health", "Probe a server, and fail unless it is healthy");
    const auto options = std::make_shared<HealthOptions>();
    command.add_option("--host", options->host, "The server's address");
    command.add_option("--port", options->port, "Its admin port, or else its port")
        ->check(CLI::Range(1, UINT16_MAX));
    command.add_flag("--ready", options->ready, "Fail unless it is ready, too");
    command.callback([options] { check_health(*options); });
}

void add_delay(CLI::App& command, const std::string& flag, Duration& delay, const std::string& description) {
    const auto set = [&delay, flag](double ms) {
        const bool is_in_range = ms >= 0 && ms <= 5000;
        if (!is_in_range) throw CLI::ValidationError(flag, "must be from 0 to 5000 milliseconds");
        delay = from_seconds(ms / 1000);
    };
    command.add_option_function<double>(flag, set, description);
}

void add_network(CLI::App& command, NetworkConditions& network) {
    add_delay(command, "--latency", network.latency, "Simulated delay each way, in milliseconds");
    add_delay(command, "--jitter", network.jitter, "How much that delay varies either way, in milliseconds");
}

void check_seconds(double seconds) {
    const bool is_positive = seconds > 0;
    if (!is_positive) throw CLI::ValidationError("--seconds", "must be more than 0");
}

void add_method(CLI::App& command, Method& method) {
    static const std::map<std::string, Method> methods{
        {"auto", Method::automatic}, {"interpolate", Method::interpolate}, {"lerp", Method::lerp},
        {"queue", Method::queue},    {"reckon", Method::reckon},           {"spline", Method::spline}};
    const auto set = [&method](const std::string& name) { method = methods.at(name); };
    command.add_option_function<std::string>("--method", set, "How to smooth the motion; by default, auto")
        ->check(CLI::IsMember(methods));
}

void add_watch(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("watch", "Join as a spectator, and print what is drawn as CSV");
    const auto options = std::make_shared<WatchOptions>();
    command.add_option("URL", options->url, url_help)->required();
    command.add_option("--game", options->game, "The game to watch")->required();
    command.add_option("--room", options->room, "The room to watch; by default, the game's name");
    command.add_option("--token", options->token, token_help);
    command.add_option("--seconds", options->seconds, "How long to watch; by default, until Ctrl-C");
    add_method(command, options->smoothing.method);
    add_network(command, options->network);
    command.callback([options] {
        check_seconds(options->seconds.value_or(1));
        watch(*options);
    });
}

void add_bots(CLI::App& app, const Program& program) {
    CLI::App& command = *app.add_subcommand("bots", "Play with many real clients, and report how it went");
    const auto options = std::make_shared<BotsOptions>();
    SwarmOptions& swarm = options->swarm;
    command.add_option("URL", swarm.url, url_help)->required();
    command.add_option("--game", swarm.client.game, "The game to play")->required();
    command.add_option("--room", swarm.client.room, "The room to play in; by default, any with a free seat");
    command.add_option("--count", swarm.count, "How many bots")->check(CLI::Range(1, 10'000));
    command.add_option("--seconds", options->seconds, "How long to play, from the first join");
    add_network(command, swarm.client.network);
    command.add_option("--seed", swarm.client.network.seed, "For the bots' choices and the jitter");
    add_pairs(command, "--option", "Tell the game this on joining", swarm.client.join_options);
    command.add_option("--token", swarm.client.token, token_help);
    add_secret(command, "--secret", "Without --token, sign one for each bot with this", options->secrets);
    command.add_flag("--json", options->json, "Print the report as JSON");
    command.callback([&program, options] {
        check_seconds(options->seconds);
        const auto own = std::ranges::find(program.bots, options->swarm.client.game, &Bot::game);
        if (own != program.bots.end()) options->swarm.bot = *own;
        run_bots(*options);
    });
}

void add_token(CLI::App& app) {
    CLI::App& command = *app.add_subcommand("token", "Print a token that lets a player in");
    const auto options = std::make_shared<TokenOptions>();
    add_secret(command, "--secret", "The server's secret", options->secrets);
    const auto add_claim = [&](const std::string& name, const std::string& description) {
        const auto set = [&claims = options->claims, name](const std::string& value) {
            claims.push_back({name, value});
        };
        return command.add_option_function<std::string>("--" + name, set, description);
    };
    add_claim("sub", "Who the player is")->required();
    add_claim("game", "The only game that it opens");
    add_claim("room", "The only room that it opens");
    add_claim("role", "By default, player")->check(CLI::IsMember({"player", "spectator", "host"}));
    add_pairs(command, "--claim", "Tell the game this too", options->claims);
    command.add_option("--seconds", options->seconds, "How long it is valid, up to a year")
        ->check(CLI::Range(1, 366 * 24 * 60 * 60));
    command.callback([options] {
        if (options->secrets.empty()) throw CLI::RequiredError("--secret or --secret-file");
        print_token(*options);
    });
}

/// TICKWIRE_TICK_RATE for tick-rate.
std::string variable_for(std::string flag) {
    std::ranges::transform(flag, flag.begin(), [](unsigned char letter) {
        return letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    });
    return "TICKWIRE_" + flag;
}

bool is_set(const std::string& variable) {
    const char* value = std::getenv(variable.c_str());
    return value != nullptr && *value != '\0';
}

/// In a server's own environment, `health` should find the port that answers even when the server is stuck.
std::string variable_for(const CLI::App& command, const std::string& flag) {
    const std::string admin = variable_for("admin-" + flag);
    const bool prefers_admin =
        command.get_name() == "health" && is_set(variable_for("admin-port")) && is_set(admin);
    return prefers_admin ? admin : variable_for(flag);
}

/// Only the chosen command reads the environment, or a variable meant for another could make it fail.
void read_environment_when_chosen(CLI::App& command) {
    command.preparse_callback([&command](std::size_t /*remaining_arguments*/) {
        for (CLI::Option* option : command.get_options()) {
            if (option == command.get_help_ptr() || option->get_lnames().empty()) continue;
            option->envname(variable_for(command, option->get_lnames().front()));
        }
    });
}

/// CLI11 blames the flag even when the value came from the environment.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
    std::string message = error.what();
    std::string invocation = app.get_name();
    for (const CLI::App* command : app.get_subcommands()) {
        invocation += ' ' + command->get_name();
        for (const CLI::Option* option : command->get_options()) {
            const char* value = std::getenv(option->get_envname().c_str());
            if (value != nullptr && message.starts_with(option->get_name() + ':') &&
                option->results() == CLI::results_t{value}) {
                message.replace(0, option->get_name().size(), option->get_envname());
            }
        }
    }
    return message + " (see " + invocation + " --help)";
}

int run_command(int argc, const char* const* argv, const Program& program) {
    CLI::App app{"An authoritative state-sync server for multiplayer games.", program.name};
    app.option_defaults()->always_capture_default()->take_last();
    app.require_subcommand(0, 1);
    if (!program.version.empty()) app.set_version_flag("--version", program.name + ' ' + program.version);

    add_serve(app, program);
    add_gateway(app);
    add_simulation(app, program);
    add_health(app);
    add_watch(app);
    add_bots(app, program);
    add_token(app);
    for (CLI::App* command : app.get_subcommands({})) read_environment_when_chosen(*command);

    try {
        app.parse(argc, argv);
        // Left to CLI11, this complaint would hide the name of a mistyped command.
        if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, such as serve,");
        return EXIT_SUCCESS;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        const std::string complaint = without_secrets(explain(app, error), {argv, argv + argc});
        log::print(program.name + ": " + complaint, log::Level::error);
        return usage_status;
    }
}

}  // namespace

int run(int argc, const char* const* argv, Program program) {
    if (program.name.empty() && argc > 0) program.name = std::filesystem::path{*argv}.filename();
    capture_protobuf_log();
    try {
        return run_command(argc, argv, program);
    } catch (const std::exception& error) {
        log::print(program.name + ": " + error.what(), log::Level::error);
        return EXIT_FAILURE;
    }
}

}  // namespace tickwire
