// The games of docs/games.md.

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

constexpr Field<Frame> next_wave{"next_wave"};
const Kind memory{next_wave};

class Waves : public Game {
public:
    explicit Waves(World& world) : world_(world) {}

    void tick() override {
        if (world_.frame() < next_wave_) return;
        world_.spawn(runner);
        next_wave_ = world_.frame() + 600;
    }

    [[nodiscard]] std::optional<Record> save() const override {
        Record saved{memory};
        saved.set(next_wave, next_wave_);
        return saved;
    }

    void restore(const Record& saved, std::span<Player* const> /*players*/) override {
        next_wave_ = saved.get(next_wave);
    }

private:
    World& world_;
    Frame next_wave_ = 0;
};

TEST(Manual, ItsWavesSurviveACrash) {
    using namespace std::chrono_literals;
    tickwire::testing::Match match{{.name = "waves",
                                    .schema = {.entities = {runner}},
                                    .create = [](World& world) { return std::make_unique<Waves>(world); }}};
    auto& viewer = match.join({.spectator = true});
    match.run_for(13s);
    match.add_simulation();
    match.crash_simulation(0);
    match.run_for(5s);
    EXPECT_EQ(viewer.core().stats().rollbacks, 1U);
    EXPECT_EQ(viewer.scene().entities.size(), 2U);
    match.run_for(8s);
    EXPECT_EQ(viewer.scene().entities.size(), 3U);
}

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
