// Has a flag of each type, and logs their values in place of serving. FLAG_NAME names the flag for text.
#include <tickwire/log.hpp>
#include <tickwire/main.hpp>

#include <cstdlib>

// A game's own names, which Tickwire's headers must leave free.
using namespace tickwire;
struct Flag {};
struct Counter {};
struct LogLevel {};
[[maybe_unused]] const std::tuple<Flag, Counter, LogLevel, decltype(log(1.0))> own_names;

int main(int argc, char** argv) {
    bool is_wet = true;
    unsigned laps = 3;
    std::int64_t seed = -1;
    float grip = 0.05F;
    double gravity = 9.81;
    std::string motto = "go";
    const char* name = std::getenv("FLAG_NAME");

    const auto load_level = [](const std::string& value) -> GameDefinition {
        if (std::stoi(value) > 9) throw std::out_of_range("there are 9 levels");
        throw std::runtime_error("the disk is full");
    };
    const auto report = [&]() -> std::vector<GameDefinition> {
        log_debug("debug");
        log_info(is_wet, ' ', laps, ' ', seed, ' ', grip, ' ', gravity, ' ', motto);
        log_warning("warning");
        log_error("error");
        throw std::runtime_error("no games today");
    };
    return run(
        argc, argv,
        {.game_flags = {{.name = "--level", .load = load_level}, {.name = "--data", .load = load_level}},
         .flags = {{"--wet", "Rain", &is_wet},
                   {"--laps", "Laps", &laps},
                   {"--seed", "Seed", &seed},
                   {.name = "--grip", .description = "Grip", .variable = &grip, .max = 0.1},
                   {"--gravity", "Gravity", &gravity},
                   {name != nullptr ? name : "--motto", "Motto", &motto}},
         .define_games = report});
}
