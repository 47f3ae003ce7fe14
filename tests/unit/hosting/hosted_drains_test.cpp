// Hosted rooms that are handed over, because their host or its gateway is stopping.

#include "tests/unit/hosting/saving_hosts.hpp"

namespace tickwire::testing {
namespace {

class HostedDrains : public SavingHosts {};

TEST_F(HostedDrains, ADrainMovesARoomWithNothingLostInAShortPause) {
    VirtualHost& old = hosted("old", {.latency = 10ms});
    VirtualClient& client = guest();
    const EntityId avatar = client.core().avatar();
    VirtualHost& heir = hosted("heir", {.latency = 10ms});
    client.hold(move, {1, 0});
    match.run_for(700ms);

    old.drain();
    for (int value = 1; value <= 20; ++value) ASSERT_FALSE(client.core().send(note_of(value)));
    EXPECT_LT(longest_pause(client, 1s), 200ms);

    expect_went_on(client, 0);
    EXPECT_EQ(client.core().avatar(), avatar);
    EXPECT_THAT(old.socket.closure.value_or(Closure{CloseCode::lost}),
                IsClosure(CloseCode::normal, "drained"));
    EXPECT_THAT(old.calls, Not(Contains("leave 1")));
    EXPECT_EQ(heir.calls.at(1), "restore old");
    EXPECT_NEAR(heir.last_restore.entities(0).values().numbers(0), 0.75 * run_speed, 0.7);
    for (int value = 1; value <= 20; ++value) {
        const std::string call = "note 1 " + std::to_string(value);
        EXPECT_EQ(std::ranges::count(old.calls, call) + std::ranges::count(heir.calls, call), 1) << call;
    }
}

TEST_F(HostedDrains, PlayersWhoComeAndGoDuringADrainAreSeatedOnce) {
    for (Duration wait = 0ms; wait < 400ms; wait += 40ms) {
        const std::string room = "room-" + std::to_string(wait.count());
        VirtualHost& old = hosted("old", far);
        VirtualClient& stayer = guest(room);
        VirtualClient& leaver = guest(room);
        VirtualHost& heir = hosted("heir");
        old.drain();
        match.run_for(wait);
        leaver.core().leave();
        VirtualClient& comer = match.join({.game = "hosted", .room = room});
        match.run_for(2s);

        expect_went_on(stayer, 0);
        expect_went_on(comer, 0);
        ASSERT_EQ(heir.room_count(), 1U);
        EXPECT_EQ(heir.runners().size(), 2U);
        stayer.core().leave();
        comer.core().leave();
        heir.drain();
        match.run_for(1s);
    }
}

TEST_F(HostedDrains, ADrainedRoomWaitsForAHost) {
    VirtualHost& old = hosted("old");
    VirtualClient& client = guest();
    old.drain();
    match.run_for(25s);
    EXPECT_TRUE(hosting->is_idle());

    VirtualHost& heir = hosted("heir");
    match.run_for(500ms);
    EXPECT_THAT(heir.calls, ElementsAre("open hosted", "restore old"));
    expect_went_on(client, 0);
}

TEST_F(HostedDrains, ADrainWaitsAWhileForRulesThatAreWorking) {
    VirtualHost& old = hosted("old");
    VirtualClient& client = guest();
    VirtualHost& heir = hosted("heir");
    old.is_working = true;
    old.drain();
    match.run_for(1800ms);
    EXPECT_THAT(heir.calls, IsEmpty());
    match.run_for(500ms);
    EXPECT_THAT(heir.calls, Contains("restore old"));
    expect_went_on(client, 0);
}

TEST_F(HostedDrains, ARoomThatDoesNotSavePlaysToItsEndOnADrainingHost) {
    VirtualHost& old = hosted(std::nullopt);
    VirtualClient& client = guest();
    old.drain();
    match.run_for(5s);
    client.cut(1s);
    match.run_for(5s);
    EXPECT_EQ(client.core().state(), ConnectionState::joined);
    EXPECT_EQ(guest("other").core().closure().code, CloseCode::unavailable);

    VirtualHost& heir = hosted("heir");
    guest("");
    EXPECT_THAT(heir.calls, Contains("open hosted-2"));
    EXPECT_FALSE(old.socket.closure);
    client.core().leave();
    match.run_for(500ms);
    EXPECT_THAT(old.socket.closure.value_or(Closure{CloseCode::lost}),
                IsClosure(CloseCode::normal, "drained"));
}

TEST_F(HostedDrains, RoomsWaitTheirTurnWhileAHostsSocketIsFull) {
    VirtualHost& old = hosted("old");
    VirtualClient& client = guest();
    VirtualHost& heir = hosted("heir", {}, [](v1::Declaration& it) { it.set_grace_ms(0); });
    heir.socket.is_full = true;
    old.drain();
    match.run_for(4s);
    EXPECT_THAT(heir.calls, IsEmpty());
    heir.socket.is_full = false;
    match.run_for(500ms);
    EXPECT_THAT(heir.calls, ElementsAre("open hosted", "restore old"));
    expect_went_on(client, 0);
}

TEST_F(HostedDrains, AGatewayThatStopsHandsItsHostsRoomsOver) {
    Hosting& survivor = *hosting;
    Hosting& stopping = *(hosting = &match.add_hosting());
    VirtualHost& saver = hosted("old");
    VirtualClient& saved = guest("saved");
    VirtualHost& released = hosted(std::nullopt, {}, [](v1::Declaration& it) { it.set_revision(0); });
    match.run_for(300ms);
    VirtualClient& unsaved = guest("unsaved");
    ASSERT_EQ(released.room_count(), 1U);
    hosting = &survivor;
    hosted("heir");

    stopping.close_all({CloseCode::restarting, "the server is stopping"}, match.now());
    match.run_for(500ms);
    EXPECT_TRUE(stopping.is_idle());
    for (const VirtualHost* host : {&saver, &released})
        EXPECT_EQ(host->socket.closure.value_or(Closure{}).code, CloseCode::restarting);
    expect_went_on(saved, 0);
    EXPECT_EQ(unsaved.core().state(), ConnectionState::joined);
    EXPECT_EQ(unsaved.core().stats().restarts, 1U);
}

TEST_F(HostedDrains, AGatewayThatStopsDoesNotWaitLongForAStalledHost) {
    Hosting& survivor = *hosting;
    Hosting& stopping = *(hosting = &match.add_hosting());
    VirtualHost& stalled = hosted("old");
    VirtualClient& client = guest();
    hosting = &survivor;
    hosted("heir");

    stalled.is_asleep = true;
    stopping.close_all({CloseCode::restarting, "the server is stopping"}, match.now());
    match.run_for(Hosting::shutdown_timeout + 300ms);
    EXPECT_TRUE(stopping.is_idle());
    expect_went_on(client, 1);
}

}  // namespace
}  // namespace tickwire::testing
