#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

TEST(RoomLimits, TurnSpectatorsAwayForGoodUntilOneLeaves) {
    Runners game;
    Match match{game.definition(), {.room_limits = {.spectators = 1}}};
    auto& first = match.join({.spectator = true});
    match.run_for(1s);
    auto& second = match.join({.spectator = true});
    auto& player = match.join();
    match.run_for(1s);
    EXPECT_THAT(second.core().closure(), IsClosure(CloseCode::room_full, "at most 1 spectators"));
    EXPECT_GT(player.core().stats().snapshots, 0U);

    first.socket().hang_up();
    match.run_for(100ms);
    auto& third = match.join({.spectator = true});
    match.run_for(1s);
    EXPECT_GT(third.core().stats().snapshots, 0U);
    EXPECT_EQ(second.core().stats().snapshots, 0U);
}

TEST(ClientLimits, GrantOnlySoManyKeyframes) {
    Runners game;
    Match match{game.definition()};
    VirtualSocket& greedy = match.connect();
    greedy.write(join_message());
    v1::ClientMessage request;
    request.mutable_update()->set_snapshots_received(UINT64_MAX);
    request.mutable_update()->set_wants_keyframe(true);
    int keyframes = 0;
    greedy.on_message = [&](const std::string& bytes) {
        keyframes += read_message(bytes).snapshot().base_age() == 0 ? 1 : 0;
        greedy.write(request.SerializeAsString());
    };
    match.run_for(5s);
    keyframes = 0;
    match.run_for(10s);

    EXPECT_NEAR(keyframes, 20, 1);
    EXPECT_FALSE(greedy.closure);
}

TEST(ClientLimits, HoldForEveryStringInInputsAndEvents) {
    v1::ClientMessage input;
    input.mutable_update()->mutable_inputs()->add_items()->mutable_values()->add_blobs()->set_data("12345");
    v1::ClientMessage event;
    v1::Values& values = *event.mutable_update()->mutable_events()->add_items()->mutable_values();
    values.add_blobs()->mutable_strings()->add_items("12345");
    v1::ClientMessage join;
    (*join.mutable_join()->mutable_options())["12345"] = "";

    for (const auto& message : {input, event, join}) {
        EXPECT_FALSE(check_string_sizes(message, 5));
        EXPECT_THAT(check_string_sizes(message, 4).value(),
                    IsClosure(CloseCode::message_too_large, "at most 4 bytes"));
    }
}

TEST(ClientLimits, KeepTheEventsOfOneSnapshotHoweverSmallTheBacklog) {
    Runners game;
    Match match{game.definition(), {.client_limits = {.event_backlog = 2}}};
    VirtualSocket& watcher = match.connect();
    watcher.write(join_message([](v1::Join& join) { join.set_plain_states(true); }));
    game.on_tick = [](World& world) { world.broadcast(note_of(1)); };
    match.run_for(1s);
    EXPECT_FALSE(watcher.closure);

    watcher.is_full = true;
    match.run_for(200ms);
    EXPECT_THAT(watcher.closure.value(), IsClosure(CloseCode::too_slow, "too many events"));
}

}  // namespace
}  // namespace tickwire::testing
