// A room moves to a build with another schema while its clients are connected.

#include "tests/unit/match/desk.hpp"
#include "tests/unit/match/heard.hpp"

namespace tickwire::testing {
namespace {

constexpr Field<int> level{"level"};
const Kind chime{"chime", {level}};

/// The runners, with everything in another place than before.
GameDefinition reordered(GameDefinition game) {
    game.schema.entities.insert(game.schema.entities.begin(), Kind{"crate", {level}});
    game.schema.room = {level, score};
    game.schema.input = {level, fire, move};
    game.schema.events = {chime, note};
    return game;
}

void deploy(Match& match, const GameDefinition& next) {
    match.add_simulation(next);
    match.run_for(500ms);
    match.drain_simulation(0);
}

class NewSchema : public MatchTest {
protected:
    void SetUp() override { game.saves = true; }
};

TEST_F(NewSchema, ThePlayerRunsOnAndEveryEventArrivesOnceEachWay) {
    VirtualClient& player = joined({}, {.latency = 80ms});
    const Heard heard{player};
    player.core().set_prediction({.step = [](Entity& avatar, const Record& input, StepInfo step) {
        run(avatar, input, step.seconds);
    }});
    player.hold(move, {1, 0});
    int told = 0;
    game.on_tick = [&](World& world) {
        if (told < 150) world.broadcast(note_of(++told));
    };

    deploy(match, reordered(game.definition()));
    for (const int value : one_to(40)) {
        ASSERT_FALSE(player.core().send(note_of(value)));
        match.run_for(20ms);
    }
    match.run_for(2s);
    const double x = game.x_of(player.core().avatar());
    match.run_for(1s);

    EXPECT_EQ(player.core().room()->schema, reordered(game.definition()).schema);
    EXPECT_NEAR(game.x_of(player.core().avatar()) - x, run_speed, 0.3);
    EXPECT_GT(player.avatar().get(position).x, game.x_of(player.core().avatar()));
    EXPECT_EQ(game.notes, one_to(40));
    EXPECT_EQ(heard.notes, one_to(150));
    EXPECT_EQ(heard.losses, 0);
    EXPECT_EQ(player.attempts(), 1U);
    EXPECT_EQ(player.core().stats().rollbacks, 0U);
}

TEST_F(NewSchema, AClientThatWasAwayGetsTheEventsThatItMissed) {
    VirtualClient& player = joined();
    const Heard heard{player};
    player.cut(3s);
    match.run_for(100ms);
    for (const int value : one_to(3)) game.world->broadcast(note_of(value));
    deploy(match, reordered(game.definition()));
    match.run_for(8s);

    EXPECT_EQ(heard.notes, one_to(3));
    EXPECT_EQ(heard.losses, 0);
}

TEST_F(NewSchema, ACrashRollsBackIntoTheNewSchemaAndOtherRates) {
    VirtualClient& player = joined();
    game.world->room().set(score, 7);
    player.hold(move, {1, 0});
    GameDefinition next = reordered(game.definition());
    next.rates = Rates{.tick_rate = 30, .send_every = 1};
    match.add_simulation(next);
    match.run_for(2s);
    match.crash_simulation(0);
    match.run_for(4s);
    const double x = player.avatar().get(position).x;
    match.run_for(1s);

    EXPECT_EQ(player.core().stats().rollbacks, 1U);
    EXPECT_EQ(player.scene().room.get(score), 7);
    EXPECT_EQ(player.scene().room.get(level), 0);
    EXPECT_NEAR(player.avatar().get(position).x - x, run_speed, 0.3);
}

TEST_F(NewSchema, AViewThatComesOrChangesShowsWhatIsNear) {
    VirtualClient& player = joined();
    for (const double x : {5.0, 30.0, 300.0}) game.world->spawn(runner).set(position, {x, 0});
    std::size_t owner = 0;
    for (const auto& [radius, count] : {std::pair{10.0, 2U}, {50.0, 3U}, {0.0, 4U}}) {
        GameDefinition next = game.definition();
        next.schema.view.radius = radius;
        match.add_simulation(next);
        match.run_for(500ms);
        match.drain_simulation(owner++);
        match.run_for(1s);
        EXPECT_EQ(player.scene().entities.size(), count) << radius;
    }
}

TEST_F(NewSchema, WhatNoLongerFitsIsRefusedByName) {
    VirtualClient& player = joined();
    const Record held{game.definition().schema.input};
    GameDefinition next = game.definition();
    next.schema.input = {Field<Vec2>{"move"}, Field<int>{"fire"}};
    next.schema.events = {{"note", {level}}};
    next.create = [](World&) { return std::make_unique<Game>(); };
    deploy(match, next);
    match.run_for(1s);

    EXPECT_THAT(player.core().set_input(held).value().message, HasSubstr("'fire' has another type"));
    EXPECT_THAT(player.core().send(note_of(1)).value().message,
                HasSubstr("'number' of 'note' is not in the schema"));
    EXPECT_FALSE(player.core().set_input(Record{Kind{move}}));
    EXPECT_EQ(player.core().state(), ConnectionState::joined);
}

TEST(NewSchemaOfADesk, AnEntityStaysIfItsKindsNameDoes) {
    const Kind old_crate{"crate", {position, health}};
    const Kind new_crate{"crate", {level, position}};
    const Kind barrel{"barrel", {position}};
    Desk desk;
    GameDefinition game = desk.definition();
    game.schema.entities = {barrel, old_crate};
    Match match{game};
    VirtualClient& client = match.join();
    match.run_for(200ms);
    Entity& crate = desk.world->spawn(old_crate);
    crate.set(position, {2, 3});
    const EntityId crate_id = crate.id();
    desk.world->spawn(barrel);
    match.run_for(1s);
    client.core().listen({.state = true});
    std::ignore = client.core().take_news();
    std::vector<std::string> seen;
    client.on_draw = [&](const Scene& scene) {
        for (const EntityId id : scene.spawned) seen.push_back("spawned " + std::to_string(id));
        for (const Entity& gone : scene.despawned) seen.push_back("despawned " + gone.kind().name());
        if (scene.find(crate_id) == nullptr) seen.emplace_back("no crate");
    };

    game.schema.entities = {new_crate};
    deploy(match, game);
    match.run_for(1s);

    EXPECT_THAT(seen, ElementsAre("despawned barrel"));
    EXPECT_TRUE(client.scene().entities.at(0).is(new_crate));
    EXPECT_EQ(client.scene().entities.at(0).get(position), (Vec2{2, 3}));
    const News news = client.core().take_news();
    EXPECT_TRUE(news.added.empty());
    EXPECT_TRUE(news.removed.at(0).entity.is(barrel));
    EXPECT_THAT(news.changed.at(0).properties, ElementsAre(0, 1));
}

TEST(NewSchemaOfADesk, RequestsUnderWayAreAnsweredOrFailedByTheNewBuild) {
    const RequestKind dropped{.args = {"dropped", {number}}};
    const RequestKind wider{.args = {"ask", {level, number}}, .reply = {level, number}};
    Desk desk;
    desk.on_request = [](const Request& request) {
        request.reply(record_of(request.kind.reply, 10 * request.args.get(number)));
    };
    GameDefinition game = desk.definition();
    game.schema.requests = {dropped, ask};
    Match match{game};
    VirtualClient& client = match.join();
    match.run_for(200ms);
    client.socket().uplink.stall(2s);
    ASSERT_FALSE(client.core().request(1, Record{dropped.args}, 60s, match.now()));
    make_request(match, client, 2);

    game.schema.requests = {wider};
    deploy(match, game);
    match.run_for(3s);
    make_request(match, client, 3);
    match.run_for(1s);

    EXPECT_THAT(outcomes_of(client),
                ElementsAre("1 failed: the request does not fit the schema", "2: 20", "3: 30"));
}

}  // namespace
}  // namespace tickwire::testing
