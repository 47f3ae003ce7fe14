// What a game does in the tick of `close` or `kick` still reaches the players.

#include "tests/unit/match/desk.hpp"
#include "tests/unit/match/heard.hpp"

namespace tickwire::testing {
namespace {

class LastSnapshot : public MatchTest, public ::testing::WithParamInterface<CloseCode> {
protected:
    /// Sends the notes from `first` to three more, by every route, sets the score, and ends the player's
    /// stay.
    void end(int first = 1) {
        game.world->broadcast(note_of(first));
        game.world->send(1, note_of(first + 1));
        game.world->send_to_group("red", note_of(first + 2));
        game.world->room().set(score, 7);
        GetParam() == CloseCode::kicked ? game.world->kick(1, "over") : game.world->close("over");
    }

    void expect_last_words(int count = 3) {
        EXPECT_THAT(player.core().closure(), IsClosure(GetParam(), "over"));
        EXPECT_EQ(heard.notes, one_to(count));
        EXPECT_EQ(heard.losses, 0);
        EXPECT_EQ(player.scene().room.get(score), 7);
    }

    VirtualClient& join_red() {
        game.on_join = [](Player& joining) { joining.groups = {"red"}; };
        return joined({}, {.latency = 30ms});
    }

    VirtualClient& player = join_red();
    Heard heard{player};
};

TEST_P(LastSnapshot, IsInTheFirstSceneAfterTheClose) {
    const EntityId jogger = spawn_jogger();
    match.run_for(1s);
    game.on_tick = nullptr;
    const double x = game.x_of(jogger);
    player.is_hidden = true;
    end();
    while (player.core().state() != ConnectionState::closed) match.run_for(1ms);
    const Scene& scene = player.core().sample(match.now());

    EXPECT_EQ(scene.events.size(), 3U);
    EXPECT_EQ(scene.room.get(score), 7);
    EXPECT_NEAR(scene.find(jogger)->get(position).x, x, 0.01);
}

TEST_P(LastSnapshot, ComesFromARoomAtRest) {
    match.run_for(3s);
    end();
    match.run_for(1s);
    expect_last_words();
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

TEST_P(LastSnapshot, ReachesAClientThatIsBeingSkipped) {
    spawn_jogger();
    player.socket().downlink.stall(5s);
    player.socket().is_full = true;
    match.run_for(2s);
    game.world->broadcast(note_of(1));
    match.run_for(1s);
    end(2);
    match.run_for(3s);
    expect_last_words(4);
}

TEST_P(LastSnapshot, SurvivesABusThatLosesIt) {
    game.world->broadcast(note_of(1));
    match.bus().is_down = true;
    match.run_for(100ms);
    end(2);
    match.run_for(100ms);
    match.bus().is_down = false;
    match.run_for(2s);
    expect_last_words(4);
}

TEST_P(LastSnapshot, ReachesASpectatorOnlyIfTheRoomCloses) {
    VirtualClient& spectator = joined({.spectator = true});
    const Heard overheard{spectator};
    end();
    match.run_for(1s);
    EXPECT_THAT(overheard.notes, ElementsAre(1));
    EXPECT_EQ(spectator.scene().room.get(score), 7);
    EXPECT_EQ(spectator.core().state() == ConnectionState::closed, GetParam() == CloseCode::room_closed);
}

INSTANTIATE_TEST_SUITE_P(, LastSnapshot, ::testing::Values(CloseCode::kicked, CloseCode::room_closed),
                         [](const auto& test) {
                             return test.param == CloseCode::kicked ? "OfAKick" : "OfAClose";
                         });

TEST(LastSnapshotOfADesk, HasTheReplyThatCameWithAKickAndNothingLaterIsHandled) {
    Desk desk;
    desk.on_request = [&](const Request& request) {
        request.reply(record_of(ask.reply, 10));
        desk.world->kick(1, "done");
    };
    Match match{desk.definition()};
    VirtualClient& client = match.join({}, {.latency = 50ms});
    match.run_for(2s);
    make_request(match, client, 1);
    match.run_for(90ms);
    std::ignore = client.core().send(note_of(2));
    match.run_for(1s);

    EXPECT_THAT(outcomes_of(client), ElementsAre("1: 10"));
    EXPECT_THAT(desk.handled, ElementsAre(1));
}

}  // namespace
}  // namespace tickwire::testing
