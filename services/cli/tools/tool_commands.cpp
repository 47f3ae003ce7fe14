#include "services/cli/tools/tool_commands.hpp"

#include "proto/model/detail.hpp"
#include "services/cli/flags.hpp"
#include "services/cli/schema/csharp.hpp"
#include "services/cli/schema/fetch_schema.hpp"
#include "services/cli/schema/typescript.hpp"
#include "services/cli/tools/bots.hpp"
#include "services/cli/tools/health.hpp"
#include "services/cli/tools/saves_command.hpp"
#include "services/cli/tools/token.hpp"
#include "services/cli/tools/watch.hpp"
#include "services/runtime/process.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace tickwire::cli {
namespace {

Flag required(Flag flag) {
    flag.is_required = true;
    return flag;
}

Flag url_argument(std::string& url) {
    return required({"URL", "The server, such as ws://127.0.0.1:8080", &url});
}

Flag token_flag(std::string& token) {
    return {"--token", "For a server that has a secret", &token};
}

Flag pairs_flag(const std::string& name, const std::string& help, std::vector<JoinOption>& pairs) {
    const auto add = [&pairs, name](const std::string& pair) {
        const std::size_t sign = pair.find('=');
        if (sign == 0 || sign == std::string::npos) throw UsageError(name, "must be NAME=VALUE");
        pairs.push_back({pair.substr(0, sign), pair.substr(sign + 1)});
    };
    return repeatable({.name = name, .help = help, .value_name = "NAME=VALUE"}, add);
}

Flag delay_flag(const std::string& name, const std::string& help, Duration& delay) {
    const Setter<double> set = [&delay, name](double ms) {
        const bool is_in_range = ms >= 0 && ms <= 5000;
        if (!is_in_range) throw UsageError(name, "must be from 0 to 5000 milliseconds");
        delay = from_seconds(ms / 1000);
    };
    return {name, help, set};
}

Flag latency_flag(NetworkConditions& network) {
    return delay_flag("--latency", "Simulated delay each way, in milliseconds", network.latency);
}

Flag jitter_flag(NetworkConditions& network) {
    return delay_flag("--jitter", "How much that delay varies either way, in milliseconds", network.jitter);
}

Flag seed_flag(NetworkConditions& network) {
    return {.name = "--seed",
            .help = "For the bots' choices and the jitter",
            .target = Setter<std::size_t>{[&network](std::size_t seed) { network.seed = seed; }},
            .default_text = std::to_string(network.seed)};
}

Flag method_flag(Method& method) {
    static const std::map<std::string, Method> methods{
        {"auto", Method::automatic}, {"interpolate", Method::interpolate}, {"lerp", Method::lerp},
        {"queue", Method::queue},    {"reckon", Method::reckon},           {"spline", Method::spline}};
    const auto set = [&method](const std::string& name) { method = methods.at(name); };
    return {"--method", "How to smooth the motion; by default, auto", set, OneOf::keys_of(methods)};
}

void check_seconds(double seconds) {
    const bool is_positive = seconds > 0;
    if (!is_positive) throw UsageError("--seconds", "must be more than 0");
}

Command health_command() {
    const auto options = std::make_shared<HealthOptions>();
    Flags flags{
        {"--host", "The server's address", &options->host},
        {"--port", "Its admin port, or else its port", &options->port, Range<int>{1, UINT16_MAX}},
        {"--ready", "Fail unless it is ready, too", &options->ready},
    };
    const auto run = [options] { check_health(*options); };
    return {"health", "Probe a server, and fail unless it is healthy", std::move(flags), run};
}

Command watch_command() {
    const auto options = std::make_shared<WatchOptions>();
    Flags flags{
        url_argument(options->url),
        required({"--game", "The game to watch", &options->game}),
        {"--room", "The room to watch; by default, the game's name", &options->room},
        token_flag(options->token),
        {"--seconds", "How long to watch; by default, until Ctrl-C", &options->seconds},
        method_flag(options->smoothing.method),
        latency_flag(options->network),
        jitter_flag(options->network),
    };
    const auto run = [options] {
        check_seconds(options->seconds.value_or(1));
        watch(*options);
    };
    return {"watch", "Join as a spectator, and print what is drawn as CSV", std::move(flags), run};
}

Command bots_command(const Program& program) {
    const auto options = std::make_shared<BotsOptions>();
    SwarmOptions& swarm = options->swarm;
    Flags flags{
        url_argument(swarm.url),
        required({"--game", "The game to play", &swarm.client.game}),
        {"--room", "The room to play in; by default, any with a free seat", &swarm.client.room},
        {"--count", "How many bots", &swarm.count, Range<int>{1, 10'000}},
        {"--seconds", "How long to play, from the first join", &options->seconds},
        latency_flag(swarm.client.network),
        jitter_flag(swarm.client.network),
        seed_flag(swarm.client.network),
        pairs_flag("--option", "Tell the game this on joining", swarm.client.join_options),
        token_flag(swarm.client.token),
    };
    add_secret(flags, "--secret", "Without --token, sign one for each bot with this", options->secrets);
    flags.push_back({"--json", "Print the report as JSON", &options->json});
    const auto run = [&program, options] {
        check_seconds(options->seconds);
        const auto own = std::ranges::find(program.bots, options->swarm.client.game, &Bot::game);
        if (own != program.bots.end()) options->swarm.bot = *own;
        run_bots(*options);
    };
    return {"bots", "Play with many real clients, and report how it went", std::move(flags), run};
}

Command schema_command() {
    static const std::map<std::string, decltype(&typescript_definitions)> printers{
        {"csharp", csharp_definitions}, {"typescript", typescript_definitions}};
    const auto options = std::make_shared<FetchSchemaOptions>();
    const auto language = std::make_shared<std::string>();
    Flags flags{
        url_argument(options->url),
        required({"--game", "The game to describe", &options->game}),
        required({"--language", "What to print it in", language.get(), OneOf::keys_of(printers)}),
        {"--room", "An open room to ask; by default, a new unlisted one", &options->room},
        token_flag(options->token),
        pairs_flag("--option", "Tell the game this on joining", options->join_options),
        pairs_flag("--create", "Create the new room with this option", options->room_options),
        {"--player", "Take a seat, for a game that admits no spectators", &options->as_player},
    };
    const auto run = [options, language] {
        if (!is_valid_name(options->game)) throw UsageError("--game", name_rule);
        process::print(printers.at(*language)(options->game, fetch_schema(*options)));
    };
    return {"schema", "Print typed definitions of a running game, for a client", std::move(flags), run};
}

Command token_command() {
    const auto options = std::make_shared<TokenOptions>();
    const auto claim = [&claims = options->claims](const std::string& name) {
        return [&claims, name](const std::string& value) { claims.push_back({name, value}); };
    };
    Flags flags;
    add_secret(flags, "--secret", "The server's secret", options->secrets);
    flags.push_back(required({"--sub", "Who the player is", claim("sub")}));
    flags.push_back({"--game", "The only game that it opens", claim("game")});
    flags.push_back({"--room", "The only room that it opens", claim("room")});
    flags.push_back({"--role", "By default, player", claim("role"),
                     OneOf{{"player", "spectator", "host", "backend", "admin"}}});
    flags.push_back(pairs_flag("--claim", "Tell the game this too", options->claims));
    flags.push_back({"--seconds", "How long it is valid, up to a year", &options->seconds,
                     Range<int>{1, 366 * 24 * 60 * 60}});
    const auto run = [options] {
        if (options->secrets.empty()) throw UsageError("--secret or --secret-file is required");
        print_token(*options);
    };
    return {"token", "Print a token that lets a player in", std::move(flags), run};
}

}  // namespace

std::vector<Command> tool_commands(const Program& program) {
    return {health_command(), watch_command(), bots_command(program),
            schema_command(), token_command(), saves_command()};
}

}  // namespace tickwire::cli
