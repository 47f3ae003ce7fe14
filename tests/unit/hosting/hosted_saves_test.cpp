// Hosted rooms that outlive their hosts.

#include "tests/unit/hosting/saving_hosts.hpp"

#include <fstream>
#include <iterator>

namespace tickwire::testing {
namespace {

class HostedSaves : public SavingHosts {};

TEST_F(HostedSaves, ARoomGoesOnFromItsLastSaveWhenItsHostDies) {
    VirtualHost* host = &hosted("first");
    VirtualClient& client = guest();
    client.hold(move, {1, 0});
    for (std::uint64_t deaths = 1; deaths <= 8; ++deaths) {
        VirtualHost& heir = hosted("next");
        match.run_for(1s + deaths * 130ms);
        const double reached = host->runners().at(1).get(position).x;
        host->socket.reset();
        EXPECT_LT(longest_pause(client, 500ms), 200ms);
        EXPECT_NEAR(heir.last_restore.entities(0).values().numbers(0), reached, 1.1 * run_speed);
        expect_went_on(client, deaths);
        host = &heir;
    }
}

TEST_F(HostedSaves, ASaveHasThePlayersThatItsRulesKnewOf) {
    VirtualHost& old = hosted("old", far);
    VirtualClient& stayer = guest();
    VirtualClient& leaver = guest();
    const EntityId left_avatar = leaver.core().avatar();
    VirtualHost& heir = hosted("heir");
    run_to_save(old);
    leaver.core().leave();
    VirtualClient& comer = match.join({.game = "hosted", .room = "hosted"});
    match.run_for(110ms);
    old.socket.reset();
    match.run_for(500ms);

    ASSERT_EQ(heir.last_restore.players_size(), 2);
    EXPECT_EQ(heir.last_restore.players(1).avatar(), left_avatar);
    EXPECT_EQ(heir.last_restore.entities_size(), 2);
    EXPECT_THAT(heir.calls,
                ::testing::UnorderedElementsAre("open hosted", "restore old", "leave 2", "join 3"));
    expect_went_on(stayer, 1);
    EXPECT_NE(comer.core().avatar(), 0U);
}

TEST_F(HostedSaves, ASaveHasTheTimersThatItsRulesHadYetToHandle) {
    VirtualHost& old = hosted("old", far);
    guest();
    VirtualHost& heir = hosted("heir");
    run_to_save(old);
    const Frame next_save = frame_of(old) + 60;
    old.amend_next = [&](v1::Report& report) {
        set_timer(report, "handled", next_save - 2);
        set_timer(report, "under way", next_save + 2);
        set_timer(report, "cancelled", next_save + 2);
        set_timer(report, "later", next_save + 60);
    };
    while (frame_of(old) < next_save - 3) match.run_for(1ms);
    old.amend_next = [](v1::Report& report) { report.add_timers()->set_name("cancelled"); };
    run_to_save(old);
    match.run_for(110ms);
    old.socket.reset();
    match.run_for(2s);

    EXPECT_THAT(heir.calls, ElementsAre("open hosted", "restore old", "timer under way", "timer later"));
}

TEST_F(HostedSaves, ASleepingRoomIsSavedOnceAndKeepsItsClock) {
    VirtualHost& old = hosted("old");
    old.rules.emplace();
    old.amend_next = [](v1::Report& report) { set_timer(report, "turn", Frame{60} * 40); };
    VirtualClient& client = guest();
    old.save = "after the note";
    ASSERT_FALSE(client.core().send(note_of(1)));
    match.run_for(3s);
    const std::size_t turns = old.turns.size();
    const Store::Revision revision = match.store().last_revision;
    match.run_for(8s);
    EXPECT_EQ(match.store().last_revision, revision);
    match.run_for(20s);
    EXPECT_EQ(old.turns.size(), turns);

    VirtualHost& heir = hosted("heir");
    old.socket.reset();
    match.run_for(9s);
    EXPECT_THAT(heir.calls, ElementsAre("open hosted", "restore after the note", "timer turn"));
}

TEST_F(HostedSaves, ARoomIsRestoredByNameAndTypeUnderAnotherSchema) {
    VirtualHost& old = hosted("old");
    VirtualClient& client = guest();
    old.runners().at(1).set(position, {3, 4});
    old.runners().at(1).set(health, 70);
    VirtualHost& heir = hosted("heir", {}, [](v1::Declaration& declaration) {
        auto& properties = *declaration.mutable_schema()->mutable_entities(0)->mutable_properties();
        properties.at(1).set_name("mana");
    });
    old.drain();
    match.run_for(500ms);
    EXPECT_THAT(heir.last_restore.entities(0).values().numbers(), ElementsAre(3, 4, 0));
    expect_went_on(client, 0);
    EXPECT_EQ(client.avatar().get(position), (Vec2{3, 4}));
    EXPECT_EQ(client.avatar().get(Field<int>{"mana"}), 0);
}

TEST_F(HostedSaves, ASaveThatAHostCannotRestoreIsSetAside) {
    VirtualHost& old = hosted("precious");
    VirtualClient& client = guest();
    hosted("heir").restore_failure = "no such level";
    old.drain();
    match.run_for(1500ms);

    EXPECT_THAT(match.notices(), Contains(HasSubstr("tickwire-unreadable: no such level")));
    EXPECT_TRUE(std::ranges::any_of(match.store().entries, [](const auto& entry) {
        return entry.first.bucket == Store::Bucket::unreadable &&
               entry.second.value.find("precious") != std::string::npos;
    }));
    EXPECT_EQ(client.core().stats().restarts, 1U);
}

/// A lease as version 2 wrote it. It is never written again: every release must open these very bytes.
TEST_F(HostedSaves, ARoomThatVersion2StoredOpensWhole) {
    std::ifstream file{STORED_FOLDER "/hosted-v2.bin", std::ios::binary};
    match.store().entries[{.name = "hosted.hosted"}] = {++match.store().last_revision,
                                                        {std::istreambuf_iterator{file}, {}}};
    VirtualHost& host = hosted("next");
    // Every match makes the same tokens, so the first player gets the saved seat.
    VirtualClient& client = guest();
    match.run_for(3s);

    EXPECT_THAT(host.calls, ElementsAre("open hosted", "restore \xff kept", "timer turn"));
    EXPECT_THAT(match.notices(), Contains(HasSubstr("rolled_back")));
    EXPECT_EQ(host.last_restore.timers(0).id(), 7U);
    EXPECT_EQ(client.avatar().get(position), (Vec2{3, 4}));
}

TEST_F(HostedSaves, ASaveBeyondTheLimitClosesItsRoom) {
    VirtualHost& host = hosted(std::string(std::size_t{8} * 1024 * 1024 + 1, 'x'));
    guest();
    EXPECT_THAT(host.calls.back(), HasSubstr("a save takes 8388609 bytes"));
}

TEST_F(HostedSaves, AHostThatDiesWhileItRestoresLosesNothing) {
    match.bus().faults.delay = 5ms;
    VirtualHost* host = &hosted("kept");
    VirtualClient& client = guest();
    for (Duration wait = 50ms; wait < 200ms; wait += 5ms) {
        VirtualHost& doomed = hosted("never");
        doomed.is_asleep = true;
        match.run_for(300ms);
        host->drain();
        match.run_for(wait);
        doomed.socket.reset();
        host = &hosted("kept");
        match.run_for(1s);
        ASSERT_THAT(host->calls, ElementsAre("open hosted", "restore kept"));
    }
    expect_went_on(client, 0);
}

TEST_F(HostedSaves, ARoomGoesOnFromItsLastSaveWhenItsHostsGatewayDies) {
    Hosting& survivor = *hosting;
    hosting = &match.add_hosting();
    VirtualHost& old = hosted("old");
    VirtualClient& client = guest();
    hosting = &survivor;
    VirtualHost& heir = hosted("heir");
    client.hold(move, {1, 0});
    match.run_for(3s);
    run_to_save(old);
    match.run_for(50ms);

    const double reached = old.runners().at(1).get(position).x;
    old.socket.is_severed = true;
    match.crash_hosting();
    EXPECT_LT(longest_pause(client, 4s), 3s);
    EXPECT_NEAR(heir.last_restore.entities(0).values().numbers(0), reached, 1.2 * run_speed);
    expect_went_on(client, 1);
}

TEST_F(HostedSaves, ASlowHostKeepsItsRoomsWhichSlowDown) {
    VirtualHost& host = hosted("slow");
    std::vector<VirtualClient*> clients;
    for (int room = 0; room < 4; ++room) clients.push_back(&guest("room-" + std::to_string(room)));
    host.is_asleep = true;
    for (int turn = 0; turn < 100; ++turn) {
        match.run_for(400ms);
        host.read_one();
    }

    EXPECT_FALSE(host.socket.closure);
    EXPECT_LE(host.unread_count(), clients.size());
    for (VirtualClient* client : clients) expect_went_on(*client, 0);
}

}  // namespace
}  // namespace tickwire::testing
