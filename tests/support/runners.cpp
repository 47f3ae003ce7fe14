#include "tests/support/runners.hpp"

namespace tickwire::testing {
namespace {

class RunnersGame final : public Game {
public:
    RunnersGame(World& world, Runners& handle) : world_(world), handle_(handle) { handle.world = &world; }

    void join(Player& player) override {
        player.avatar = world_.spawn(runner).id();
        handle_.calls.push_back("join " + std::to_string(player.id));
    }

    void leave(Player& player) override {
        world_.despawn(player.avatar);
        handle_.calls.push_back("leave " + std::to_string(player.id));
    }

    void apply_input(Player& player, const Record& input) override {
        Entity& avatar = world_.at(player.avatar);
        avatar.set(position,
                   avatar.get(position) + input.get(move) * (run_speed * world_.rates().tick_seconds()));
        ++handle_.steps;
    }

    void tick() override {
        if (handle_.on_tick) handle_.on_tick(world_);
    }

private:
    World& world_;
    Runners& handle_;
};

}  // namespace

GameDefinition Runners::definition(std::size_t capacity) {
    return {.name = "runners",
            .schema = {.entities = {runner}, .room = {score}, .input = {move}},
            .create = [this](World& opened) { return std::make_unique<RunnersGame>(opened, *this); },
            .capacity = capacity};
}

}  // namespace tickwire::testing
