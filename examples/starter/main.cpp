#include "game.hpp"

#include <tickwire/main.hpp>

int main(int argc, char** argv) {
    return run(argc, argv, {.games = {coins_game()}});
}
