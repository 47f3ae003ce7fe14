#include "examples/arena/arena.hpp"
#include "examples/arena/bot.hpp"
#include "examples/playback/playback.hpp"
#include "examples/swarm/swarm.hpp"

#include <tickwire/main.hpp>

int main(int argc, char** argv) {
    const tickwire::GameFlag playback_flag{
        .name = "--playback",
        .value_name = "FILE",
        .description = "Also offer the game \"playback\", which loops a CSV file of time_ms,entity,x,y",
        .page = "/playback",
        .load = playback::definition,
    };
    return tickwire::run(argc, argv,
                         {.version = TICKWIRE_VERSION,
                          .games = {arena::definition(), swarm::definition()},
                          .game_flags = {playback_flag},
                          .bots = {arena::remote_bot()}});
}
