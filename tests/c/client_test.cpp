#include "tests/c/runners_match.hpp"

#include <atomic>
#include <thread>

namespace tickwire::testing {
namespace {

using CApi = RunnersMatch;

TEST_F(CApi, JoinsAndDescribesTheRoom) {
    EXPECT_EQ(client.status().state, TICKWIRE_STATE_JOINED);
    EXPECT_EQ(client.status().room_version, 1U);
    const tickwire_room_info room = client.room();
    EXPECT_STREQ(room.name, "runners");
    EXPECT_EQ(room.player, 1U);
    EXPECT_EQ(room.tick_rate, 60);
    EXPECT_EQ(client.avatar().kind, tickwire_kinds_find(room.entities, "runner"));
    EXPECT_EQ(client.scene.room.kind, room.room);
    EXPECT_EQ(tickwire_kind_find(room.input, "move")->max, 1);
}

TEST_F(CApi, SteersAndPressesOnce) {
    int shots = 0;
    runners.on_fire = [&](Player&) { ++shots; };
    client.steer({1, 0});
    ok(tickwire_client_press(client.handle, "fire"));
    match.run_for(1s);
    client.steer({});
    match.run_for(1s);

    EXPECT_NEAR(vec2_in(client.avatar(), "position").x, run_speed, 0.2);
    EXPECT_EQ(shots, 1);
}

TEST_F(CApi, PassesTheOptionsOfAJoin) {
    TextMap heard;
    runners.on_join = [&](Player& player) { heard = player.options; };
    const tickwire_option name{"name", "Ada"};
    const tickwire_option map{"map", "dunes"};
    tickwire_client_options options = options_for("runners");
    options.join_options = {&name, 1};
    options.create_options = {&map, 1};
    const CClient creator{match, options};
    match.run_for(1s);
    EXPECT_EQ(heard, (TextMap{{"name", "Ada"}}));
    EXPECT_EQ(runners.world->options(), (TextMap{{"map", "dunes"}}));

    options = options_for("runners");
    options.room = creator.room().name;
    options.spectator = options.must_exist = true;
    const CClient spectator{match, options};
    options.room = "nowhere";
    const CClient lost{match, options};
    match.run_for(1s);
    EXPECT_EQ(spectator.room().player, 0U);
    EXPECT_EQ(spectator.entities().size(), 1U);
    EXPECT_EQ(lost.status().state, TICKWIRE_STATE_CLOSED);
    EXPECT_EQ(lost.status().close_code, 4014);
    EXPECT_STRNE(lost.status().close_reason, "");
}

TEST_F(CApi, ResumesAfterACutWithNoEventLostOrRepeated) {
    const EntityId avatar = client.status().avatar;
    send_note(1);
    client.socket->reset();
    EXPECT_EQ(client.status().state, TICKWIRE_STATE_RECONNECTING);
    send_note(2);
    match.run_for(2s);

    EXPECT_EQ(client.avatar().id, avatar);
    EXPECT_EQ(client.stats().resumes, 1U);
    EXPECT_EQ(client.status().room_version, 1U);
    EXPECT_THAT(runners.notes, ElementsAre(1, 2));
}

TEST_F(CApi, HandsItsSeatToALaterClient) {
    const EntityId avatar = client.status().avatar;
    ok(tickwire_client_suspend(client.handle));
    match.run_for(1s);
    tickwire_client_options options = options_for("runners");
    options.seat = got<const char*>(tickwire_client_seat, client.handle);
    const CClient later{match, options};
    match.run_for(1s);

    EXPECT_EQ(later.avatar().id, avatar);
    EXPECT_THAT(runners.calls, ElementsAre("join 1"));
}

TEST_F(CApi, LeavesOnceTheGameHasItsLastEvents) {
    send_note(7);
    ok(tickwire_client_leave(client.handle));
    EXPECT_EQ(client.status().state, TICKWIRE_STATE_CLOSED);
    EXPECT_FALSE(client.status().is_finished);
    match.run_for(1s);

    EXPECT_TRUE(client.status().is_finished && client.status().were_events_handled);
    EXPECT_THAT(runners.notes, ElementsAre(7));
    EXPECT_THAT(runners.calls, ElementsAre("join 1", "leave 1"));
    const tickwire_connection connection = tickwire_client_connection(client.handle);
    EXPECT_EQ(got<tickwire_command>(tickwire_connection_poll, connection, client.now()).deadline_us,
              TICKWIRE_NEVER);
}

TEST_F(CApi, StaysConnectedWithoutSampling) {
    const Vec2 drawn = vec2_in(client.avatar(), "position");
    client.is_drawing = false;
    runners.world->at(client.status().avatar).set(position, {5, 5});
    match.run_for(12s);

    EXPECT_EQ(client.status().state, TICKWIRE_STATE_JOINED);
    EXPECT_EQ(client.stats().resumes, 0U);
    EXPECT_EQ(vec2_in(client.avatar(), "position"), drawn);
}

TEST_F(CApi, ListsSpawnsEventsAndDespawnsOnce) {
    std::vector<std::string> seen;
    client.on_draw = [&] {
        const tickwire_scene& scene = client.scene;
        if (scene.spawned_count == 1) seen.push_back("spawned " + std::to_string(scene.spawned[0]));
        if (scene.event_count == 1) seen.push_back(scene.events[0].kind->name);
        if (scene.despawned_count == 1) seen.push_back("despawned " + std::to_string(scene.despawned[0].id));
    };
    const EntityId id = runners.world->spawn(runner).id();
    match.run_for(300ms);
    runners.world->broadcast(note_of(3));
    match.run_for(300ms);
    runners.world->despawn(id);
    match.run_for(500ms);

    EXPECT_THAT(seen, ElementsAre("spawned 2", "note", "despawned 2"));
}

TEST_F(CApi, TellsListenersWhatHasChanged) {
    const auto take = [&] { return got_all<tickwire_news>(tickwire_client_take_news, client.handle); };
    const auto of_type = [](tickwire_news_type type) { return ::testing::Field(&tickwire_news::type, type); };
    ok(tickwire_client_listen(client.handle, true, true));
    EXPECT_THAT(take(), ElementsAre(of_type(TICKWIRE_NEWS_ADD), of_type(TICKWIRE_NEWS_ROOM)));
    EXPECT_TRUE(take().empty());

    runners.world->at(client.status().avatar).set(health, 9);
    runners.world->broadcast(note_of(3));
    match.run_for(300ms);
    std::span news = take();
    ASSERT_THAT(news, ElementsAre(of_type(TICKWIRE_NEWS_CHANGE), of_type(TICKWIRE_NEWS_EVENT)));
    EXPECT_EQ(news[0].changed, 0b10U);
    EXPECT_EQ(integer_in(news[0].values.record, "health"), 9);
    EXPECT_EQ(integer_in(news[1].values.record, "number"), 3);

    const EntityId brief = runners.world->spawn(runner).id();
    match.run_for(200ms);
    runners.world->despawn(brief);
    match.run_for(200ms);
    news = take();
    ASSERT_THAT(news, ElementsAre(of_type(TICKWIRE_NEWS_ADD), of_type(TICKWIRE_NEWS_REMOVE)));
    EXPECT_TRUE(news[1].is_destroyed && news[1].values.id == brief);
}

TEST_F(CApi, MeasuresASimulatedNetworkAndChangesItsSmoothing) {
    tickwire_network network = tickwire_network_defaults();
    network.latency_us = 50'000;
    ok(tickwire_client_set_network(client.handle, &network));
    tickwire_smoothing smoothing = tickwire_smoothing_defaults();
    smoothing.method = TICKWIRE_METHOD_INTERPOLATE;
    smoothing.delay_us = 300'000;
    ok(tickwire_client_set_smoothing(client.handle, &smoothing, nullptr, 0));
    client.steer({1, 0});
    match.run_for(20s);

    const tickwire_smoothing_stats stats = client.stats().smoothing;
    EXPECT_NEAR(static_cast<double>(stats.round_trip_us), 140'000, 25'000);
    EXPECT_NEAR(static_cast<double>(stats.delay_us), 300'000, 25'000);
}

TEST_F(CApi, IsSampledOnOneThreadWhileAnotherServesItsSocket) {
    client.is_drawing = false;
    client.steer({1, 0});
    std::atomic<std::int64_t> now = client.now();
    std::atomic<int> frames = 0;
    const std::jthread game{[&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); ++frames) {
            const auto scene = got<tickwire_scene>(tickwire_client_sample, client.handle, now.load());
            EXPECT_EQ(integer_in(scene.entities[0].record, "health"), 0);
        }
    }};
    while (frames < 1000 || runners.x_of(client.status().avatar) < 1) {
        match.run_for(10ms);
        now = client.now();
    }
    EXPECT_EQ(client.stats().keyframes_requested, 0U);
}

}  // namespace
}  // namespace tickwire::testing
