#include "tests/unit/match/fixture.hpp"
#include "tests/unit/match/heard.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::testing {
namespace {

class Events : public MatchTest {
protected:
    void broadcast_each_tick(int count = 1) {
        game.on_tick = [this, count](World& world) {
            for (int i = 0; i < count; ++i) world.broadcast(note_of(++sent));
        };
    }

    void settle(Duration duration = 1s) {
        game.on_tick = nullptr;
        match.run_for(duration);
    }

    int sent = 0;
};

TEST_F(Events, ReachTheRoomOrOnePlayerInTheOrderSent) {
    Heard first{joined()};
    Heard second{joined()};
    Heard spectator{joined({.spectator = true})};
    game.world->broadcast(note_of(1));
    game.world->send(2, note_of(2));
    game.world->broadcast(note_of(3));
    settle();
    EXPECT_THAT(first.notes, ElementsAre(1, 3));
    EXPECT_THAT(second.notes, ElementsAre(1, 2, 3));
    EXPECT_THAT(spectator.notes, ElementsAre(1, 3));
}

TEST_F(Events, FromBeforeAJoinAreNotDeliveredButThoseOfTheJoinAre) {
    joined();
    game.world->broadcast(note_of(1));
    settle();
    game.on_join = [&](Player& player) { game.world->send(player.id, note_of(2)); };
    Heard late{match.join()};
    settle();
    EXPECT_THAT(late.notes, ElementsAre(2));
}

TEST_F(Events, PlayInTheSceneThatFirstShowsTheirEffects) {
    auto& client = joined({.smoothing = {.method = Method::interpolate, .delay = 300ms}});
    match.run_for(1s);
    game.world->room().set(score, 1);
    game.world->broadcast(note_of(1));
    std::size_t heard = 0;
    client.on_draw = [&](const Scene& scene) {
        EXPECT_EQ(scene.room.get(score), heard += scene.events.size());
    };
    match.run_for(250ms);
    EXPECT_EQ(heard, 0U);
    settle();
    EXPECT_EQ(heard, 1U);
}

TEST_F(Events, SurviveSkippedSnapshots) {
    auto& client = joined({}, {.latency = 20ms});
    Heard heard{client};
    broadcast_each_tick();
    client.socket().downlink.stall(3s);
    match.run_for(4s);
    settle(3s);
    EXPECT_GT(client.core().stats().snapshots_skipped, 40U);
    EXPECT_EQ(heard.notes, one_to(sent));
}

TEST_F(Events, SurviveACutOfThreeSecondsInBothDirections) {
    for (std::uint32_t seed = 1; seed <= 5; ++seed) {
        auto& client = joined({}, {.latency = 75ms, .jitter = 30ms, .seed = seed});
        const EntityId avatar = client.core().avatar();
        Heard heard{client};
        sent = 0;
        game.notes.clear();
        broadcast_each_tick();
        for (int i = 1; i <= 100; ++i) {
            if (i == 20) client.cut(3s);
            EXPECT_FALSE(client.core().send(note_of(i)));
            match.run_for(47ms);
        }
        match.run_for(12s);
        settle();

        EXPECT_EQ(client.core().stats().resumes, 1U);
        EXPECT_EQ(client.core().avatar(), avatar);
        EXPECT_EQ(heard.notes, one_to(sent));
        EXPECT_EQ(heard.losses, 0);
        EXPECT_EQ(game.notes, one_to(100));
    }
}

TEST_F(Events, ReachASpectatorWhoResumes) {
    joined();
    auto& spectator = joined({.spectator = true});
    Heard heard{spectator};
    broadcast_each_tick();
    spectator.cut(1s);
    match.run_for(8s);
    settle();
    EXPECT_EQ(heard.notes, one_to(sent));
}

TEST_F(Events, SurviveAPublicationThatTheBusLoses) {
    auto& client = joined();
    Heard heard{client};
    broadcast_each_tick();
    match.run_for(1s);
    match.lose_next_publication();
    match.run_for(3s);
    settle();
    EXPECT_EQ(heard.notes, one_to(sent));
}

TEST_F(Events, ThatAreNoLongerKeptAreReportedLost) {
    auto& away = joined();
    auto& stalled = joined();
    auto& hidden = joined();
    const std::array heard{std::make_unique<Heard>(away), std::make_unique<Heard>(stalled),
                           std::make_unique<Heard>(hidden)};
    away.cut(3s);
    stalled.socket().downlink.stall(3s);
    hidden.is_hidden = true;
    broadcast_each_tick(50);
    match.run_for(3s);
    hidden.is_hidden = false;
    settle(12s);
    game.world->broadcast(note_of(++sent));
    settle();

    for (const auto& one : heard) {
        EXPECT_EQ(one->losses, 1);
        EXPECT_TRUE(std::ranges::adjacent_find(one->notes, std::greater_equal{}) == one->notes.end());
        EXPECT_EQ(one->notes.back(), sent);
    }
}

TEST_F(Events, FromAClientAreRefusedWithACauseAndNeverDroppedSilently) {
    auto& client = joined();
    EXPECT_THAT(client.core().send(Record{runner}).value().message,
                HasSubstr("no kind of event like 'runner'"));
    for (int i = 1; i <= 256; ++i) EXPECT_FALSE(client.core().send(note_of(i)));
    EXPECT_THAT(client.core().send(note_of(257)).value().message, HasSubstr("256 events are waiting"));
    settle();
    EXPECT_LE(game.notes.size(), 2U * 60);
    settle(2s);
    EXPECT_EQ(game.notes, one_to(256));
}

TEST_F(Events, SentJustBeforeLeavingStillArrive) {
    auto& client = joined();
    for (int i = 1; i <= 5; ++i) EXPECT_FALSE(client.core().send(note_of(i)));
    client.core().leave();
    settle();
    EXPECT_EQ(game.notes, one_to(5));
}

TEST_F(Events, TooManyForOneSnapshotCloseTheRoomAndSayWhy) {
    joined();
    broadcast_each_tick(limits::event_backlog + 1);
    match.run_for(100ms);
    EXPECT_THAT(match.notices().back(), HasSubstr("at most 4096 events"));
}

TEST_F(Events, AndOwnerOnlyValuesNeverReachAnotherClientsSocket) {
    auto& owner = joined();
    auto& other = joined();
    auto& watcher = match.connect();
    watcher.write(join_message([](v1::Join& join) { join.set_plain_states(true); }));
    game.world->at(1).set(secret, "ace of spades");
    Entity& chest = game.world->spawn(runner, 1);
    chest.set(secret, "ace of hearts");
    settle();

    EXPECT_EQ(owner.avatar().get(secret), "ace of spades");
    EXPECT_EQ(owner.scene().find(chest.id())->get(secret), "ace of hearts");
    EXPECT_EQ(other.scene().find(1)->get(secret), "");
    // Chunks are bit-packed, so their text would not show here. The scene above covers them.
    EXPECT_THAT(other.socket().received, ::testing::Each(::testing::Not(HasSubstr("ace of"))));
    EXPECT_THAT(watcher.received, ::testing::Each(::testing::Not(HasSubstr("ace of"))));

    auto& old = raw_player();
    game.world->spawn(runner, 4).set(secret, "ace of clubs");
    match.run_for(100ms);
    EXPECT_THAT(old.received, ::testing::Contains(HasSubstr("ace of clubs")));
    EXPECT_THAT(old.received, ::testing::Each(::testing::Not(HasSubstr("ace of hearts"))));
}

}  // namespace
}  // namespace tickwire::testing
