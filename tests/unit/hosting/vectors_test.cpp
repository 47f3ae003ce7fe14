// Runs tests/vectors/worlds.json on a C++ World. The tests of the TypeScript host run the same file.

#include "tests/unit/match/fixture.hpp"

#include "proto/rules/picture.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_to.hpp>

#include <fstream>

namespace tickwire::testing {
namespace {

namespace json = boost::json;

const json::value& worlds() {
    static const json::value parsed = [] {
        std::ifstream file{VECTORS_FOLDER "/worlds.json"};
        return json::parse(file);
    }();
    return parsed;
}

const Kind car{"car",
               {Field<Vec2>{"place"}, Field<Angle>{"heading"}, Field<Quaternion>{"tilt"}, Field<int>{"lap"},
                Field<double>{.name = "fuel", .stepped = true},
                Property{.name = "trailer", .type = Type::structure, .fields = {Field<double>{"swing"}}}}};

/// Calls `visit(number, value)` for each number of the entity that `values` mentions.
void for_each_number(auto& entity, const json::value& values, const auto& visit) {
    ASSERT_EQ(entity.id(), values.at("id").to_number<EntityId>());
    for (const auto& [name, numbers] : values.as_object()) {
        if (name == "id") continue;
        std::size_t offset = car.find(std::string{name})->offset;
        for (const json::value& each : numbers.as_array())
            visit(entity.numbers()[offset++], each.to_number<double>());
    }
}

FrameTime moment_in(const json::value& frames) {
    return FrameTime{} + frames.to_number<double>();
}

Picture picture_in(const json::value& value) {
    Picture picture;
    for (const json::value& moment : value.at("moments").as_array())
        picture.moments.push_back(moment_in(moment));
    for (const json::value& each : value.at("positions").as_array()) {
        picture.positions.push_back({each.at("id").to_number<EntityId>(),
                                     each.at("teleports").to_number<std::uint32_t>(),
                                     each.at("offset").to_number<std::size_t>(),
                                     json::value_to<std::vector<double>>(each.at("numbers"))});
    }
    return picture;
}

/// Has no tick, so its room sleeps between the steps.
class Script : public Game {
public:
    Script(World& world, const json::array& steps, std::size_t& steps_run)
        : world_(world), steps_(steps), steps_run_(steps_run) {
        for (std::size_t i = 0; i < steps.size(); ++i)
            world.set_timer(std::to_string(i),
                            world.rates().duration_of(steps[i].at("frame").as_int64()) - 1ms);
    }

    void handle_timer(const std::string& name, const Record& /*data*/) override {
        const json::object& step = steps_.at(std::stoul(name)).as_object();
        SCOPED_TRACE("step " + name);
        EXPECT_EQ(world_.frame(), step.at("frame").as_int64());
        const auto assign = [](double& number, double value) { number = value; };
        if (const auto* values = step.if_contains("spawn"))
            for_each_number(world_.spawn(car), *values, assign);
        if (const auto* values = step.if_contains("set"))
            for_each_number(world_.at(values->at("id").to_number<EntityId>()), *values, assign);
        if (const auto* id = step.if_contains("teleport")) world_.at(id->to_number<EntityId>()).teleport();
        if (const auto* id = step.if_contains("despawn")) world_.despawn(id->to_number<EntityId>());
        if (step.contains("rewind")) expect(rewind(step), step.at("expect").as_array());
        ++steps_run_;
    }

private:
    [[nodiscard]] std::vector<Entity> rewind(const json::object& step) const {
        const Picture picture = step.contains("picture") ? picture_in(step.at("picture")) : Picture{};
        return picture.draw(moment_in(step.at("rewind")), {&car, 1}, [this](FrameTime moment) {
            std::vector<Entity> singly;
            for (EntityId id = 0; id < 10; ++id) {
                if (const std::optional<Entity> entity = world_.rewind(moment, id)) singly.push_back(*entity);
            }
            EXPECT_EQ(singly, world_.rewind(moment));
            return singly;
        });
    }

    static void expect(const std::vector<Entity>& entities, const json::array& expected) {
        ASSERT_EQ(entities.size(), expected.size());
        for (std::size_t i = 0; i < entities.size(); ++i)
            for_each_number(entities[i], expected[i],
                            [](double actual, double value) { EXPECT_NEAR(actual, value, 1e-10); });
    }

    World& world_;
    const json::array& steps_;
    std::size_t& steps_run_;
};

class TickingScript final : public Script {
public:
    using Script::Script;
    void tick() override {}
};

TEST(WorldVectors, Rewinding) {
    for (const json::value& scenario : worlds().at("rewinding").as_array()) {
        SCOPED_TRACE(scenario.at("name").as_string().c_str());
        const json::array& steps = scenario.at("steps").as_array();
        std::size_t steps_run = 0;
        GameDefinition game{.name = "cars", .schema = {.entities = {car}}};
        game.max_rewind = 200ms;
        game.create = [&](World& world) -> std::unique_ptr<Game> {
            if (scenario.at("ticks").as_bool())
                return std::make_unique<TickingScript>(world, steps, steps_run);
            return std::make_unique<Script>(world, steps, steps_run);
        };
        Match match{game};
        match.join();
        match.run_for(5s);
        EXPECT_EQ(steps_run, steps.size());
    }
}

/// Lends the test its players. Its tick keeps the room awake for what the test changes.
class Garage final : public Game {
public:
    Garage(World& world, const json::array& owners, std::vector<Player*>& players) : players_(players) {
        for (const json::value& owner : owners) {
            Entity& entity = world.spawn(runner, owner.to_number<PlayerId>());
            entity.set(secret, std::to_string(entity.id()));
        }
    }

    void join(Player& player) override { players_.push_back(&player); }
    void tick() override {}

private:
    std::vector<Player*>& players_;
};

TEST(WorldVectors, Avatars) {
    const json::value& vectors = worlds().at("avatars");
    std::vector<Player*> players;
    GameDefinition game{.name = "cars", .schema = {.entities = {runner}}};
    game.create = [&](World& world) {
        return std::make_unique<Garage>(world, vectors.at("owners").as_array(), players);
    };
    Match match{game};
    std::vector<VirtualClient*> clients;
    while (clients.size() < 3) {
        clients.push_back(&match.join());
        match.run_for(200ms);
    }

    for (const json::value& step : vectors.at("steps").as_array()) {
        SCOPED_TRACE(step.at("name").as_string().c_str());
        const auto avatars = json::value_to<std::vector<EntityId>>(step.at("avatars"));
        for (std::size_t i = 0; i < avatars.size(); ++i) players.at(i)->avatar = avatars[i];
        match.run_for(1s);
        for (std::size_t i = 0; i < clients.size(); ++i) {
            std::vector<int> known;
            for (const Entity& entity : clients[i]->scene().entities) {
                if (!entity.get(secret).empty()) known.push_back(std::stoi(entity.get(secret)));
            }
            EXPECT_EQ(clients[i]->core().avatar(), avatars.at(i));
            EXPECT_EQ(known, json::value_to<std::vector<int>>(step.at("secrets").at(i)));
        }
    }
}

}  // namespace
}  // namespace tickwire::testing
