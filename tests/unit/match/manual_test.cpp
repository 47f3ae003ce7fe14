// The game of docs/games.md.

#include "tests/support/match.hpp"

#include <gtest/gtest.h>

namespace {

using namespace tickwire;

constexpr Field<Vec2> position{"position"};
constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};
constexpr Field<bool> grab{"grab"};
constexpr Field<EntityId> who{"who"};

const Kind runner{"runner", {position}};
const Kind tagged{"tagged", {who}};

void run(Entity& avatar, const Record& input, double seconds) {
    avatar.set(position, avatar.get(position) + limit_length(input.get(move), 1) * (6 * seconds));
}

class Tag : public Game {
public:
    explicit Tag(World& world) : world_(world) {}

    void join(Player& player) override { player.avatar = world_.spawn(runner).id(); }
    void leave(Player& player) override { world_.despawn(player.avatar); }

    void apply_input(Player& player, const Record& input) override {
        Entity& self = world_.at(player.avatar);
        run(self, input, world_.rates().tick_seconds());
        if (!input.get(grab)) return;
        for (const Entity& other : world_.rewind(player.seen)) {
            if (other.id() == self.id() || length(other.get(position) - self.get(position)) > 1) continue;
            Record event{tagged};
            event.set(who, other.id());
            world_.broadcast(event);
        }
    }

private:
    World& world_;
};

const GameDefinition tag{
    .name = "tag",
    .schema = {.entities = {runner}, .input = {move, grab}, .events = {tagged}},
    .create = [](World& world) { return std::make_unique<Tag>(world); },
};

TEST(Manual, ItsGameCanBePlayed) {
    using namespace std::chrono_literals;
    tickwire::testing::Match match{tag};
    auto& chaser = match.join({}, {.latency = 50ms});
    auto& chased = match.join({}, {.latency = 50ms});
    std::vector<EntityId> caught;
    chased.on_draw = [&](const Scene& scene) {
        for (const Record& event : scene.events) caught.push_back(event.get(who));
    };
    ClientCore& client = chaser.core();
    client.set_prediction({.step = [](Entity& avatar, const Record& input, StepInfo step) {
        run(avatar, input, step.seconds);
    }});
    match.run_for(1s);

    EXPECT_FALSE(client.press("grab"));
    chaser.hold(move, {1, 0});
    match.run_for(1s);
    EXPECT_FALSE(client.press("grab"));
    match.run_for(1s);

    EXPECT_EQ(caught, std::vector{chased.core().avatar()});
    EXPECT_EQ(client.stats().corrections, 0U);
}

}  // namespace
