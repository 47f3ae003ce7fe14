#include "game.hpp"

#include <tickwire/testing.hpp>

#include <iostream>

int main() {
    TestRoom room{coins_game()};
    TestPlayer& ann = room.join();
    const auto self = [&] { return *ann.view().find(ann.avatar()); };
    const int score_before = self().get(score);

    // Ann runs at the coin that she sees, for up to five seconds.
    while (self().get(score) == score_before && room.world().frame() < 300) {
        for (const Entity& entity : ann.view().entities) {
            if (entity.is(coin))
                ann.set_input(move, limit_length(entity.get(position) - self().get(position), 1));
        }
        room.step();
    }

    if (self().get(score) == score_before + 1) return 0;
    std::cerr << "Ann did not score\n";
    return 1;
}
