#include "tests/support/virtual_host.hpp"
#include "tests/unit/placing/fixture.hpp"

namespace tickwire::testing {
namespace {

using Commands = Duels;
using ReservedSeats = Duels;

const std::string seat_key = "0123456789abcdef";
const std::string seat_by_key = "reserve { key: '" + seat_key + "' groups: 'red' }";

TEST_F(Commands, CreateARoomThatWaitsForItsFirstPlayer) {
    const RoomCommands::Outcome outcome = command("create { wait_ms: 5000 }");
    EXPECT_FALSE(outcome.failure);
    EXPECT_FALSE(outcome.was_open);
    EXPECT_TRUE(command("create { wait_ms: 5000 }").was_open);
    match.run_for(4s);
    EXPECT_EQ(match.simulation().stats().rooms, 1U);
    match.run_for(2s);
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

TEST_F(Commands, LeaveACreatedRoomToCloseAsUsualOnceItHasHadAPlayer) {
    order("create {}");
    joined({.room = "duel"}).core().leave();
    match.run_for(3s);
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

TEST_F(Commands, LockKickAndClose) {
    VirtualClient& first = joined({.room = "duel"});
    order("lock: true");
    EXPECT_EQ(outcome_of({.room = "duel"}), "room 'duel' is locked");
    order("lock: false");
    VirtualClient& second = joined({.room = "duel"});

    for (int i = 0; i < 2; ++i) order("kick { player: 1 reason: 'rude' }");
    match.run_for(300ms);
    EXPECT_THAT(first.core().closure(), IsClosure(CloseCode::kicked, "rude"));
    EXPECT_EQ(place_of(second), "duel");

    order("close { reason: 'time' }");
    match.run_for(300ms);
    EXPECT_THAT(second.core().closure(), IsClosure(CloseCode::room_closed, "time"));
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

TEST_F(Commands, StartNoGameUnlessTheyCreate) {
    EXPECT_THAT(failure_of("close {}").reason, HasSubstr("there is no room 'duel'"));
    EXPECT_EQ(game.world, nullptr);
}

TEST_F(Commands, OpenAClosingRoomAgain) {
    order("create {} close {}");
    EXPECT_FALSE(command("create {}").was_open);
    EXPECT_EQ(outcome_of({.room = "duel"}), "duel");
}

TEST_F(Commands, AreRefusedWithTheCause) {
    EXPECT_THAT(failure_of("create {}", {"chess", "a"}), IsClosure(CloseCode::unknown_game, "chess"));
    EXPECT_THAT(failure_of("create {}", {"runners", "a.b"}), IsClosure(CloseCode::invalid_name, "name"));
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {"reserve {}", "a sub or a key"},
             {"reserve { key: 'short' }", "16 to 64"},
             {"reserve { sub: 'a' groups: 'a b' }", "bad group name"},
             {"reserve { sub: 'a' lifetime_ms: 3600001 }", "an hour"},
             {"reserve { sub: 'a' } reserve { sub: 'a' }", "the same player"},
             {"create { wait_ms: 3600001 }", "an hour"},
             {"close { reason: '" + std::string(124, 'x') + "' }", "123 bytes"}})
        EXPECT_THAT(failure_of(text), IsClosure(CloseCode::malformed_message, cause));
}

TEST_F(Commands, GetThroughALossyBus) {
    match.bus().faults = {.loss = 0.2, .repeats = 0.2, .delay = 20ms};
    for (int i = 0; i < 20; ++i)
        order("create {} reserve { sub: 'ann' } reserve { sub: 'bob' }", {"runners", std::to_string(i)});
    EXPECT_EQ(match.simulation().stats().rooms, 20U);
}

TEST_F(Commands, FollowTheRoomToItsNextOwner) {
    VirtualClient& client = joined({.room = "duel"});
    match.add_simulation();
    match.run_for(2s);
    match.crash_simulation(0);
    order("close { reason: 'time' }");
    match.run_for(1s);
    EXPECT_EQ(client.core().state(), ConnectionState::closed);
}

TEST_F(Commands, FailIfNoRoomAnswers) {
    match.isolate_gateway(0, true);
    EXPECT_THAT(failure_of("create {}"), IsClosure(CloseCode::unavailable, "does not answer"));
    EXPECT_EQ(match.gateway().commands().pending_count(), 0U);
}

TEST_F(Commands, CreateAHostedRoomWithTeams) {
    VirtualHost host{match, match.add_hosting()};
    match.run_for(300ms);
    order("create {} " + seat_by_key, {"hosted", "duel"});
    EXPECT_THAT(host.calls, ElementsAre("open duel"));
    EXPECT_EQ(outcome_of({.game = "hosted", .room = "duel", .reservation = seat_key}), "duel");
    EXPECT_THAT(host.last_join.groups(), ElementsAre("red"));
}

TEST_F(ReservedSeats, AreOnlyForTheirHolders) {
    std::vector<std::vector<std::string>> groups;
    game.on_join = [&](Player& player) { groups.push_back(player.groups); };
    order("create {} reserve { sub: 'ann' groups: 'blue' }" + seat_by_key);

    EXPECT_EQ(outcome_of({.room = "duel", .token = "eve"}), "room 'duel' is full");
    EXPECT_THAT(outcome_of({.room = "duel", .reservation = "fedcba9876543210"}), HasSubstr("reservation"));
    EXPECT_EQ(outcome_of({.room = "duel", .token = "ann"}), "duel");
    EXPECT_EQ(outcome_of({.room = "duel", .token = "ann"}), "room 'duel' is full");
    EXPECT_EQ(outcome_of({.room = "duel", .reservation = seat_key}), "duel");
    EXPECT_THAT(groups, ElementsAre(ElementsAre("blue"), ElementsAre("red")));
}

TEST_F(ReservedSeats, PassALock) {
    order("create {} lock: true reserve { sub: 'ann' }");
    EXPECT_EQ(outcome_of({.room = "duel", .token = "eve"}), "room 'duel' is locked");
    EXPECT_EQ(outcome_of({.room = "duel", .token = "ann"}), "duel");
}

TEST_F(ReservedSeats, AreMadeAllOrNone) {
    joined({.room = "duel"});
    EXPECT_THAT(failure_of("reserve { sub: 'ann' } reserve { sub: 'bob' }"),
                IsClosure(CloseCode::room_full, "too few"));
    EXPECT_EQ(outcome_of({.room = "duel"}), "duel");
}

TEST_F(ReservedSeats, AreNotDoubledByARepeatedCommand) {
    const std::string both = "create {} reserve { sub: 'ann' }" + seat_by_key;
    order(both);
    order(both);
    joined({.room = "duel", .token = "ann"});
    joined({.room = "duel", .reservation = seat_key});
    order(both);
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
}

TEST_F(ReservedSeats, AreReleasedWhenTheirHoldersDoNotCome) {
    joined({.room = "duel"});
    order("reserve { key: '" + seat_key + "' lifetime_ms: 2000 }");
    EXPECT_EQ(outcome_of({.room = "duel"}), "room 'duel' is full");
    match.run_for(2s);
    EXPECT_THAT(outcome_of({.room = "duel", .reservation = seat_key}), HasSubstr("expired"));
    EXPECT_EQ(outcome_of({.room = "duel"}), "duel");
}

TEST_F(ReservedSeats, EndWhenTheirHoldersLeave) {
    joined({.room = "duel"});
    order(seat_by_key);
    joined({.room = "duel", .reservation = seat_key}).core().leave();
    match.run_for(300ms);
    EXPECT_EQ(outcome_of({.room = "duel"}), "duel");
}

TEST_F(ReservedSeats, GiveOneSeatHoweverOftenTheKeyIsUsed) {
    order("create {}" + seat_by_key);
    VirtualClient& first = joined({.room = "duel", .reservation = seat_key});
    EXPECT_EQ(outcome_of({.room = "duel", .reservation = seat_key}), "duel");
    EXPECT_EQ(first.core().closure().code, CloseCode::replaced);
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
}

TEST_F(ReservedSeats, OutlastAConnectionThatBreaksBeforeItsWelcome) {
    order("create {} reserve { sub: 'ann' }" + seat_by_key);
    game.on_admit = [](const JoinRequest&) {};
    joined({.room = "duel", .reservation = seat_key}).cut(1h);
    game.on_admit = {};
    EXPECT_EQ(outcome_of({.room = "duel"}), "room 'duel' is full");
    EXPECT_EQ(outcome_of({.room = "duel", .reservation = seat_key}), "duel");
}

TEST_F(ReservedSeats, SurviveACrash) {
    order("create {} reserve { sub: 'ann' }" + seat_by_key);
    match.add_simulation();
    match.run_for(2s);
    match.crash_simulation(0);
    match.run_for(4s);
    EXPECT_EQ(outcome_of({.room = "duel"}), "room 'duel' is full");
    EXPECT_EQ(outcome_of({.room = "duel", .reservation = seat_key}), "duel");
}

}  // namespace
}  // namespace tickwire::testing
