#include "services/cli/server/game_flags.hpp"

#include "services/cli/server/program_flag.hpp"

#include <algorithm>
#include <memory>
#include <set>

namespace tickwire::cli {
namespace {

/// What the flags say about the program's games.
struct GameChoice {
    /// By the `GameFlag`s.
    std::vector<GameDefinition> loaded;
    std::optional<std::vector<std::string>> only;
};

/// The whole message of std::stoi and its kin is their own name.
UsageError bad_value(const GameFlag& flag, const std::string& value, const std::exception& error,
                     const std::string& number_fault) {
    static const std::set<std::string_view> converters{"stoi",   "stol", "stoll", "stoul",
                                                       "stoull", "stof", "stod",  "stold"};
    const std::string cause = error.what();
    return {flag.name,
            "'" + value + "' " + (converters.contains(cause) ? number_fault : "is refused: " + cause)};
}

GameDefinition load_game(const GameFlag& flag, const std::string& value) {
    try {
        return flag.load(value);
    } catch (const std::invalid_argument& error) {
        throw bad_value(flag, value, error, "is not a number");
    } catch (const std::out_of_range& error) {
        throw bad_value(flag, value, error, "is out of range");
    } catch (const std::exception& error) {
        throw std::runtime_error(flag.name + ": " + error.what());
    }
}

/// Throws for a name that no game has. "none" is for a server whose games all come from hosts.
void keep_only(const std::vector<std::string>& names, std::vector<GameDefinition>& games) {
    for (const std::string& name : names) {
        if (name == "none" || std::ranges::count(games, name, &GameDefinition::name) != 0) continue;
        std::string message = "there is no game '" + name + "'; this program has:";
        for (const GameDefinition& game : games) message += " " + game.name;
        throw UsageError("--games", message);
    }
    std::erase_if(games,
                  [&](const GameDefinition& game) { return std::ranges::count(names, game.name) == 0; });
}

std::vector<GameDefinition> chosen_games(const Program& program, const GameChoice& choice) {
    std::vector<GameDefinition> games = program.games;
    if (program.define_games) std::ranges::move(program.define_games(), std::back_inserter(games));
    for (const GameDefinition& game : choice.loaded) {
        std::erase_if(games, [&](const GameDefinition& other) { return other.name == game.name; });
        games.push_back(game);
    }
    if (choice.only) keep_only(*choice.only, games);
    return games;
}

void require_distinct_names(const Command& command) {
    std::set<std::string> names{"--help"};
    for (const Flag& flag : command.flags) {
        if (names.insert(flag.name).second) continue;
        throw std::logic_error("the program's flag " + flag.name + " needs another name: " + command.name +
                               " already has a flag of that name");
    }
}

}  // namespace

void add_games(Command& command, const Program& program, ServerOptions& options) {
    constexpr Range<int> any_rate{1, Rates::max_tick_rate};
    const auto choice = std::make_shared<GameChoice>();
    Flags& flags = command.flags;
    flags.push_back({"--tick-rate", "Frames simulated per second", &options.rates.tick_rate, any_rate});
    flags.push_back({"--send-every", "Frames per snapshot, at most a second's worth",
                     &options.rates.send_every, any_rate});
    // A program that has long had a GameFlag such as --data must survive a new built-in flag of that name.
    std::erase_if(flags, [&](const Flag& built_in) {
        return std::ranges::count(program.game_flags, built_in.name, &GameFlag::name) != 0;
    });
    // These come first, so that a GameFlag's `load` can read their variables.
    for (const Program::Flag& flag : program.flags) flags.push_back(program_flag(flag));
    for (const GameFlag& flag : program.game_flags) {
        const auto load = [&flag, &options, choice](const std::string& value) {
            choice->loaded.push_back(load_game(flag, value));
            if (!flag.page.empty() && options.role == ServerRole::both) options.pages.push_back(flag.page);
        };
        flags.push_back(
            {.name = flag.name, .help = flag.description, .target = load, .value_name = flag.value_name});
    }
    flags.push_back({.name = "--games",
                     .help = "Run only these of the program's games, with commas between, or none",
                     .target = [choice](const std::vector<std::string>& names) { choice->only = names; },
                     .value_name = "NAMES",
                     .splits_at_commas = true});
    require_distinct_names(command);

    command.run = [&program, &options, choice, start = std::move(command.run)] {
        options.games = chosen_games(program, *choice);
        start();
    };
}

}  // namespace tickwire::cli
