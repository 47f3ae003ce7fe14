#pragma once

#include <tickwire/game.hpp>

#include <algorithm>
#include <random>

using namespace tickwire;

constexpr Field<Vec2> position{"position"};
constexpr Field<int> score{"score"};
constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};

inline const Kind runner{"runner", {position, score}};
inline const Kind coin{"coin", {position}};
inline const Schema schema{.entities = {runner, coin}, .input = {move}};

constexpr double field_size = 20;
constexpr double speed = 8;

/// Whoever reaches the coin first scores.
class Coins : public Game {
public:
    explicit Coins(World& world) : world_(world), coin_(spawn_anywhere(coin)) {}

    void join(Player& player) override { player.avatar = spawn_anywhere(runner); }
    void leave(Player& player) override { world_.despawn(player.avatar); }

    void apply_input(Player& player, const Record& input) override {
        Entity& self = world_.at(player.avatar);

        // page/main.ts predicts with the same rule.
        const Vec2 stride = limit_length(input.get(move), 1) * (speed * world_.rates().tick_seconds());
        const Vec2 next = self.get(position) + stride;
        self.set(position, {std::clamp(next.x, 0.0, field_size), std::clamp(next.y, 0.0, field_size)});

        if (length(world_.at(coin_).get(position) - self.get(position)) < 1) {
            self.set(score, self.get(score) + 1);
            world_.despawn(coin_);
            coin_ = spawn_anywhere(coin);
        }
    }

private:
    EntityId spawn_anywhere(const Kind& kind) {
        std::uniform_real_distribution<double> along{1, field_size - 1};
        Entity& entity = world_.spawn(kind);
        entity.set(position, {along(random_), along(random_)});
        return entity.id();
    }

    World& world_;
    std::mt19937 random_{std::random_device{}()};
    EntityId coin_;
};

inline GameDefinition coins_game() {
    return define_game<Coins>("starter", schema);
}
