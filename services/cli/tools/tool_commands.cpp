#include "services/cli/commands.hpp"
#include "services/cli/common_flags.hpp"
#include "services/cli/tools/bots.hpp"
#include "services/cli/tools/health.hpp"
#include "services/cli/tools/token.hpp"
#include "services/cli/tools/watch.hpp"

#include <map>
#include <memory>

namespace tickwire {
namespace {

constexpr const char* token_help = "For a server that has a secret";
constexpr const char* url_help = "The server, such as ws://127.0.0.1:8080";

void add_pairs(CLI::App& command, const std::string& flag, const std::string& description,
               std::vector<JoinOption>& pairs) {
    add_repeatable(command, flag, description, [&pairs, flag](const std::string& pair) {
        const std::size_t sign = pair.find('=');
        if (sign == 0 || sign == std::string::npos) throw CLI::ValidationError(flag, "must be NAME=VALUE");
        pairs.push_back({pair.substr(0, sign), pair.substr(sign + 1)});
    })->type_name("NAME=VALUE");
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

}  // namespace

void add_tool_commands(CLI::App& app, const Program& program) {
    add_health(app);
    add_watch(app);
    add_bots(app, program);
    add_token(app);
}

}  // namespace tickwire
