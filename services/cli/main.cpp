#include "examples/arena/arena.hpp"
#include "examples/arena/bot.hpp"
#include "examples/swarm/swarm.hpp"
#include "services/free/free.hpp"
#include "services/free/schema_file.hpp"
#include "services/playback/playback.hpp"

#include <tickwire/main.hpp>

int main(int argc, char** argv) {
    namespace free_game = tickwire::free_game;
    const tickwire::GameFlag playback_flag{
        .name = "--playback",
        .value_name = "FILE",
        .description = "Also offer the game \"playback\", which loops a CSV file of time_ms,entity,x,y",
        .page = "/playback",
        .load = tickwire::playback::definition,
    };
    const tickwire::GameFlag schema_flag{
        .name = "--schema",
        .value_name = "FILE",
        .description = "A JSON file that says what clients may spawn and move in the game \"free\"",
        .load = [](const std::string& file) { return free_game::definition(free_game::read_rules(file)); },
    };
    const tickwire::GameDefinition default_free =
        free_game::definition(free_game::parse_rules(free_game::default_schema));
    return tickwire::run(argc, argv,
                         {.version = TICKWIRE_VERSION,
                          .games = {arena::definition(), default_free, swarm::definition()},
                          .game_flags = {playback_flag, schema_flag},
                          .bots = {arena::remote_bot()}});
}
