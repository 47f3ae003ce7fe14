// CLI11 is slow to compile, so every command's flags are declared here. Each command is a plain function.

#include <tickwire/main.hpp>

#include "services/cli/bots.hpp"
#include "services/cli/serve.hpp"
#include "services/cli/watch.hpp"
#include "services/runtime/log.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <memory>

namespace tickwire {
namespace {

constexpr int usage_status = 2;
constexpr const char* url_help = "The server, such as ws://127.0.0.1:8080";

void add_log_level(CLI::App& command) {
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
}

void add_rates(CLI::App& command, Rates& rates) {
    command.add_option("--tick-rate", rates.tick_rate, "Frames simulated per second")
        ->check(CLI::Range(1, Rates::max_tick_rate));
    command.add_option("--send-every", rates.send_every, "Frames per snapshot, at most a second's worth")
        ->check(CLI::Range(1, Rates::max_tick_rate));
}

void load_flagged_games(const CLI::App& command, const Program& program, ServeOptions& options) {
    for (const GameFlag& flag : program.game_flags) {
        const CLI::Option& given = *command.get_option(flag.name);
        if (given.empty()) continue;
        options.games.push_back(flag.load(given.as<std::string>()));
        if (!flag.page.empty()) options.pages.push_back(flag.page);
    }
}

void add_serve(CLI::App& app, const Program& program) {
    CLI::App& command = *app.add_subcommand("serve", "Run the games and serve their pages, in one process");
    const auto options = std::make_shared<ServeOptions>(ServeOptions{.games = program.games});
    command.add_option("--host", options->host, "The address to listen on; 0.0.0.0 lets other machines in");
    command.add_option("--port", options->port, "The port to listen on; 0 picks a free one")
        ->check(CLI::Range(0, UINT16_MAX));
    add_rates(command, options->rates);
    add_log_level(command);
    for (const GameFlag& flag : program.game_flags) {
        command.add_option(flag.name)->description(flag.description)->type_name(flag.value_name);
    }
    command.callback([&command, &program, options] {
        if (!options->rates.is_valid())
            throw CLI::ValidationError("--send-every", "must not exceed --tick-rate");
        load_flagged_games(command, program, *options);
        serve(*options);
    });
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
    command.add_option("--seconds", options->seconds, "How long to watch; by default, until Ctrl-C");
    add_method(command, options->smoothing.method);
    add_network(command, options->network);
    command.callback([options] {
        check_seconds(options->seconds.value_or(1));
        watch(*options);
    });
}

void add_join_options(CLI::App& command, std::vector<JoinOption>& join_options) {
    const auto add = [&join_options](const std::vector<std::string>& pairs) {
        for (const std::string& pair : pairs) {
            const std::size_t sign = pair.find('=');
            if (sign == 0 || sign == std::string::npos)
                throw CLI::ValidationError("--option", "must be NAME=VALUE");
            join_options.push_back({pair.substr(0, sign), pair.substr(sign + 1)});
        }
    };
    command
        .add_option_function<std::vector<std::string>>("--option", add,
                                                       "Tell the game this on joining; repeatable")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false)
        ->take_all();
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
    add_join_options(command, swarm.client.join_options);
    command.add_flag("--json", options->json, "Print the report as JSON");
    command.callback([&program, options] {
        check_seconds(options->seconds);
        const auto own = std::ranges::find(program.bots, options->swarm.client.game, &Bot::game);
        if (own != program.bots.end()) options->swarm.bot = *own;
        run_bots(*options);
    });
}

/// TICKWIRE_TICK_RATE for tick-rate.
std::string variable_for(std::string flag) {
    std::ranges::transform(flag, flag.begin(), [](unsigned char letter) {
        return letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    });
    return "TICKWIRE_" + flag;
}

/// Only the chosen command reads the environment, or a variable meant for another could make it fail.
void read_environment_when_chosen(CLI::App& command) {
    command.preparse_callback([&command](std::size_t /*remaining_arguments*/) {
        for (CLI::Option* option : command.get_options()) {
            if (option == command.get_help_ptr() || option->get_lnames().empty()) continue;
            option->envname(variable_for(option->get_lnames().front()));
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
    add_watch(app);
    add_bots(app, program);
    for (CLI::App* command : app.get_subcommands({})) read_environment_when_chosen(*command);

    try {
        app.parse(argc, argv);
        // Left to CLI11, this complaint would hide the name of a mistyped command.
        if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, such as serve,");
        return EXIT_SUCCESS;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        log::print(program.name + ": " + explain(app, error));
        return usage_status;
    }
}

}  // namespace

int run(int argc, const char* const* argv, const Program& program) {
    try {
        return run_command(argc, argv, program);
    } catch (const std::exception& error) {
        log::print(program.name + ": " + error.what());
        return EXIT_FAILURE;
    }
}

}  // namespace tickwire
