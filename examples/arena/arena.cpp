#include "examples/arena/arena.hpp"

#include "examples/arena/rules.hpp"

#include <random>
#include <string>

namespace arena {
namespace {

using tickwire::Entity;
using tickwire::Player;
using tickwire::World;

constexpr std::array spawn_points{Vec2{4, 12}, Vec2{36, 12}, Vec2{20, 8}, Vec2{20, 16},
                                  Vec2{4, 3},  Vec2{36, 21}, Vec2{36, 3}, Vec2{4, 21}};
constexpr std::array bot_names{"Bolt", "Gizmo", "Rivet", "Sprocket"};

class Arena final : public tickwire::Game {
public:
    explicit Arena(World& world) : world_(world) {
        world.room().set(size, field_size);
        for (const Box& box : walls) {
            Entity& entity = world.spawn(wall);
            entity.set(position, box.centre);
            entity.set(size, box.size);
        }
        for (const char* bot_name : bot_names) {
            Entity& entity = spawn_fighter(bot_name);
            entity.set(bot, true);
            bots_.push_back({.id = entity.id()});
        }
    }

    void join(Player& player) override {
        player.avatar = spawn_fighter("Player " + std::to_string(player.id)).id();
    }

    void leave(Player& player) override { world_.despawn(player.avatar); }

    void apply_input(Player& player, const tickwire::Record& input) override {
        walk(world_.at(player.avatar), input.get(move), world_.rates().tick_seconds());
    }

    void tick() override {
        for (Wanderer& wanderer : bots_) wander(wanderer);
    }

private:
    struct Wanderer {
        tickwire::EntityId id = 0;
        Vec2 goal;
        Vec2 direction;
        tickwire::Frame next_goal = 0;
    };

    Entity& spawn_fighter(const std::string& fighter_name) {
        Entity& entity = world_.spawn(fighter);
        entity.set(position, spawn_points[fighters_spawned_ % spawn_points.size()]);
        entity.set(name, fighter_name);
        // Steps of the golden angle keep any number of hues apart.
        entity.set(hue, static_cast<int>(fighters_spawned_++ * 137 % 360));
        return entity;
    }

    void wander(Wanderer& wanderer) {
        Entity& entity = world_.at(wanderer.id);
        const double seconds = world_.rates().tick_seconds();
        if (world_.frame() >= wanderer.next_goal || length(wanderer.goal - entity.get(position)) < 2) {
            wanderer.goal = {random_below(field_size.x), random_below(field_size.y)};
            wanderer.next_goal = world_.frame() + std::llround((1 + random_below(2)) / seconds);
        }
        const Vec2 wanted = limit_length(wanderer.goal - entity.get(position), 0.7);
        wanderer.direction = wanderer.direction + limit_length(wanted - wanderer.direction, 2 * seconds);
        walk(entity, wanderer.direction, seconds);
    }

    double random_below(double end) { return std::uniform_real_distribution{0.0, end}(random_); }

    World& world_;
    std::vector<Wanderer> bots_;
    std::size_t fighters_spawned_ = 0;
    std::minstd_rand random_;
};

}  // namespace

tickwire::GameDefinition definition() {
    return {.name = "arena", .schema = schema, .create = [](World& world) {
                return std::make_unique<Arena>(world);
            }};
}

}  // namespace arena
