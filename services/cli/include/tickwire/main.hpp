#pragma once

#include <tickwire/bot.hpp>
#include <tickwire/game.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace tickwire {

/// A flag of `serve` and `simulation` that adds a game made from the flag's value, such as `--playback FILE`.
/// The new game replaces any game of the same name.
struct GameFlag {
    /// The flag as it is typed, such as "--playback".
    std::string name;
    /// What --help calls the value, such as "FILE", and what it says about the flag.
    std::string value_name;
    std::string description;
    /// Where to see the game, such as "/playback". If set, its URL is printed when the server starts.
    std::string page;
    /// Makes the game from the flag's value. An exception ends the program, with the flag's name and its
    /// message as the error. Throw std::invalid_argument or std::out_of_range for a bad value.
    std::function<GameDefinition(const std::string& value)> load;
};

/// A server program: Tickwire's commands, with your games.
struct Program {
    /// A flag of `serve` and `simulation` that sets a variable. Like any flag, it can also be given in the
    /// environment: TICKWIRE_MAX_SPEED for "--max-speed".
    struct Flag {
        /// Two dashes, and then lower-case letters, digits and dashes. A built-in flag's name is an error.
        std::string name;
        std::string description;
        /// Its initial value is the default. A bool is a switch, which "--name=false" turns off.
        std::variant<bool*, int*, unsigned*, std::int64_t*, std::size_t*, float*, double*, std::string*>
            variable;
        /// For a number. Both ends are allowed.
        double min = -unbounded;
        double max = unbounded;
    };

    /// The name shown in --help and errors. By default, the name of the program's file.
    std::string name;
    /// If set, the program has --version.
    std::string version;
    std::vector<GameDefinition> games;
    std::vector<GameFlag> game_flags;
    std::vector<Bot> bots;
    std::vector<Flag> flags;
    /// Returns more games. It is called once, after the flags have set their variables, so define here the
    /// games that depend on them. An exception ends the program, with its message as the error.
    std::function<std::vector<GameDefinition>()> define_games;
};

/// Runs the command that the arguments name. Call it from `main`, and return its exit status: 0 for success,
/// 1 after a failure, or 2 for a bad command line.
[[nodiscard]] int run(int argc, const char* const* argv, Program program);

}  // namespace tickwire
