#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;

class HostingTest : public MatchTest {
protected:
    VirtualHost& hosted(const VirtualHost::Adjust& adjust = {}, Link link = {}) {
        VirtualHost& host = hosts.emplace_back(match, *hosting, adjust, link);
        match.run_for(10ms + 2 * link.latency);
        return host;
    }

    /// Returns once the client draws its avatar.
    VirtualClient& guest(ClientOptions options = {}, Link link = {}) {
        options.game = "hosted";
        VirtualClient& client = joined(std::move(options), link);
        match.run_for(300ms);
        return client;
    }

    Closure refusal_of(const VirtualHost::Adjust& adjust) {
        return hosted(adjust).socket.closure.value_or(Closure{});
    }

    Hosting* hosting = &match.add_hosting();
    std::deque<VirtualHost> hosts;
};

TEST_F(HostingTest, TellsTheHostOfARoomsWholeLife) {
    VirtualHost& host = hosted();
    ASSERT_TRUE(host.is_accepted);
    VirtualClient& client = guest({.join_options = {{"name", "red"}}});
    EXPECT_EQ(host.last_join.options().at("name"), "red");

    ASSERT_FALSE(client.core().send(note_of(7)));
    match.run_for(200ms);
    client.cut(1s);
    match.run_for(5s);
    client.core().leave();
    match.run_for(1s);

    EXPECT_THAT(host.calls,
                ElementsAre("open hosted", "join 1", "note 1 7", "away 1", "back 1", "leave 1", "closed"));
    EXPECT_EQ(hosting->stats().rooms, 0);
}

TEST_F(HostingTest, PredictionNeedsNoCorrectionWithAFarHost) {
    VirtualHost& host = hosted({}, {.latency = 40ms, .jitter = 15ms});
    VirtualClient& client = guest({}, {.latency = 50ms, .jitter = 10ms});
    client.core().set_prediction({.step = [](Entity& avatar, const Record& input, StepInfo step) {
        run(avatar, input, step.seconds);
    }});

    for (const Vec2 direction : {Vec2{1, 0}, Vec2{-0.33, 1}, Vec2{0.5, -1}, Vec2{}}) {
        client.hold(move, direction);
        match.run_for(1s);
    }

    EXPECT_GT(client.avatar().get(position).x, 5);
    EXPECT_EQ(client.avatar().get(position), host.runners().at(1).get(position));
    EXPECT_EQ(client.core().stats().corrections, 0);
}

TEST_F(HostingTest, PacesInputsForTheHost) {
    VirtualHost& host = hosted();
    VirtualSocket& cheat = match.connect();
    cheat.write(join_message([](v1::Join& join) { join.set_game("hosted"); }));
    match.run_for(1ms);
    for (std::uint64_t i = 0; i < 20; ++i) {
        cheat.write(inputs_message(1 + 30 * i, 30, 500));
        match.run_for(50ms);
    }

    EXPECT_NEAR(host.runners().at(1).get(position).x, run_speed, 0.5);
}

TEST_F(HostingTest, ShowsSecretsAndPrivateEventsOnlyToTheirPlayer) {
    VirtualHost& host = hosted();
    VirtualClient& owner = guest();
    VirtualClient& other = guest();
    std::map<const VirtualClient*, std::vector<int>> notes;
    for (VirtualClient* client : {&owner, &other}) {
        client->on_draw = [&notes, client](const Scene& scene) {
            for (const Record& event : scene.events) notes[client].push_back(event.get(number));
        };
    }

    host.runners().at(1).set(secret, "ace");
    host.amend_next = [](v1::Report& report) {
        write_exact(note_of(1), *report.add_events()->mutable_values());
        write_exact(note_of(2), *report.add_events()->mutable_values());
        report.mutable_events(1)->set_recipient(1);
        report.mutable_entities()->SwapElements(0, 1);
    };
    match.run_for(500ms);

    EXPECT_EQ(owner.avatar().get(secret), "ace");
    EXPECT_EQ(other.scene().find(owner.core().avatar())->get(secret), "");
    EXPECT_THAT(notes[&owner], ElementsAre(1, 2));
    EXPECT_THAT(notes[&other], ElementsAre(1));
}

TEST_F(HostingTest, LetsTheHostDecideWhoComesIn) {
    VirtualHost& host = hosted([](v1::Declaration& declaration) { declaration.set_admits(true); });
    VirtualClient& welcome = guest();
    VirtualClient& unwelcome = guest({.room = "hosted"});
    ASSERT_EQ(host.requests.size(), 2);
    EXPECT_EQ(welcome.core().state(), ConnectionState::connecting);

    host.amend_next = [&](v1::Report& report) {
        for (const v1::Call::Admit& request : host.requests)
            report.add_answers()->set_request(request.request());
        (*report.mutable_answers(0)->mutable_options())["rank"] = "gold";
        report.mutable_answers(1)->set_refusal("not you");
    };
    match.run_for(300ms);

    EXPECT_EQ(welcome.core().state(), ConnectionState::joined);
    EXPECT_EQ(host.last_join.options().at("rank"), "gold");
    EXPECT_THAT(unwelcome.core().closure(), IsClosure(CloseCode::refused, "not you"));
}

TEST_F(HostingTest, KicksLocksAndCloses) {
    VirtualHost& host = hosted();
    VirtualClient& kicked = guest();
    VirtualClient& last = guest();

    host.amend_next = [](v1::Report& report) {
        report.add_kicks()->set_player(1);
        report.mutable_kicks(0)->set_reason("out");
        report.set_locked(true);
    };
    match.run_for(100ms);
    EXPECT_THAT(kicked.core().closure(), IsClosure(CloseCode::kicked, "out"));
    EXPECT_EQ(guest({.room = "hosted"}).core().closure().code, CloseCode::room_locked);

    host.amend_next = [](v1::Report& report) { report.set_close("the end"); };
    match.run_for(500ms);
    EXPECT_THAT(last.core().closure(), IsClosure(CloseCode::room_closed, "the end"));
    EXPECT_THAT(host.calls, ElementsAre("open hosted", "join 1", "join 2", "leave 1", "leave 2", "closed"));
}

TEST_F(HostingTest, ABadReportClosesItsRoomAloneAndNamesTheCause) {
    const auto first = [](v1::Report& report) { return report.mutable_entities(0); };
    const std::map<std::string, std::function<void(v1::Report&)>> mistakes{
        {"'position' of 'runner' is not finite",
         [&](v1::Report& report) { first(report)->mutable_values()->set_numbers(0, NAN); }},
        {"'runner' has 3 numbers and 2 blobs, not 4",
         [&](v1::Report& report) { first(report)->mutable_values()->add_numbers(0); }},
        {"'items' of 'runner' has the wrong type",
         [&](v1::Report& report) { first(report)->mutable_values()->mutable_blobs(0)->set_data("x"); }},
        {"no kind of entity at index 1", [&](v1::Report& report) { first(report)->set_kind(1); }},
        {"id must be from 1", [&](v1::Report& report) { first(report)->set_id(0); }},
        {"avatar without an owner", [&](v1::Report& report) { first(report)->set_owner(0); }},
        {"two entities have the id", [&](v1::Report& report) { *report.add_entities() = *first(report); }},
        {"has two avatars",
         [&](v1::Report& report) {
             *report.add_entities() = *first(report);
             first(report)->set_id(limits::integer);
         }},
        {"no kind of event at index 5", [](v1::Report& report) { report.add_events()->set_kind(5); }},
        {"the room has 1 numbers", [](v1::Report& report) { report.mutable_properties(); }},
    };
    VirtualHost& host = hosted();
    VirtualClient& bystander = guest({.room = "calm"});

    for (const auto& [cause, mistake] : mistakes) {
        VirtualClient& victim = guest({.room = "rough"});
        const std::function<void(v1::Report&)> spoil = [&, make = mistake](v1::Report& report) {
            report.room() == 1 ? void(host.amend_next = spoil) : make(report);
        };
        host.amend_next = spoil;
        match.run_for(300ms);
        EXPECT_THAT(host.calls.back(), HasSubstr(cause));
        EXPECT_THAT(match.notices().back(), HasSubstr(cause));
        EXPECT_THAT(victim.core().closure(), IsClosure(CloseCode::room_closed, "the game failed"));
    }
    EXPECT_EQ(bystander.core().state(), ConnectionState::joined);
}

TEST_F(HostingTest, AStalledHostDropsTicksAndBuildsUpNoLag) {
    VirtualHost& host = hosted();
    VirtualClient& client = guest();
    host.is_asleep = true;
    const std::size_t before = host.socket.received.size();
    match.run_for(3s);
    EXPECT_LE(host.socket.received.size() - before, 12);
    EXPECT_NEAR(static_cast<double>(hosting->stats().ticks_dropped), 145, 5);

    host.wake();
    match.run_for(3s);
    client.hold(move, {1, 0});
    match.run_for(500ms);
    EXPECT_GT(client.avatar().get(position).x, 1);
    EXPECT_EQ(client.attempts(), 1);
}

TEST_F(HostingTest, PlayersAreToldWhenTheirHostGoesAndAnotherCanTakeItsPlace) {
    VirtualHost& host = hosted();
    VirtualClient& player = guest();
    VirtualClient& spectator = guest({.spectator = true});

    host.socket.reset();
    match.run_for(50ms);
    for (VirtualClient* client : {&player, &spectator})
        EXPECT_THAT(client->core().closure(), IsClosure(CloseCode::room_closed, "host has gone away"));
    EXPECT_EQ(guest().core().closure().code, CloseCode::unavailable);
    EXPECT_TRUE(hosting->is_idle());

    hosted();
    EXPECT_NE(guest().core().avatar(), 0);
}

TEST_F(HostingTest, AHostThatGoesWhileARoomOpensLeavesNothingBehind) {
    match.bus().faults.delay = 10ms;
    for (Duration wait = 0ms; wait < 60ms; wait += 5ms) {
        VirtualHost& host = hosted();
        match.run_for(50ms);
        VirtualClient& client = match.join({.game = "hosted"});
        match.run_for(wait);
        host.socket.reset();
        match.run_for(11s);
        EXPECT_EQ(client.core().state(), ConnectionState::closed);
        EXPECT_TRUE(hosting->is_idle());
    }
}

TEST_F(HostingTest, AHungHostIsClosed) {
    VirtualHost& host = hosted();
    VirtualClient& client = guest();
    host.is_asleep = true;
    match.run_for(9s);
    EXPECT_FALSE(host.socket.closure);
    match.run_for(1500ms);

    EXPECT_THAT(host.socket.closure.value_or(Closure{}), IsClosure(CloseCode::timed_out, "no Report"));
    EXPECT_THAT(client.core().closure(), IsClosure(CloseCode::room_closed, "host has gone away"));
}

TEST_F(HostingTest, ARoomRestartsOnAnotherHostWhenItsHostsGatewayCrashes) {
    Hosting& survivor = *hosting;
    hosting = &match.add_hosting();
    VirtualHost& doomed = hosted();
    VirtualClient& client = guest();
    const EntityId before = client.core().avatar();

    doomed.socket.is_severed = true;
    match.crash_hosting();
    hosting = &survivor;
    hosted();
    match.run_for(5s);

    EXPECT_EQ(client.core().stats().restarts, 1);
    EXPECT_GT(client.core().avatar(), before);
    EXPECT_EQ(client.attempts(), 1);
}

TEST_F(HostingTest, HostsOfOneGameShareItsRooms) {
    VirtualHost& first = hosted();
    VirtualHost& second = hosted();
    for (const char* room : {"a", "b", "c", "d"}) guest({.room = room});
    EXPECT_EQ(first.room_count(), 2);
    EXPECT_EQ(second.room_count(), 2);
}

TEST_F(HostingTest, RefusesADeclarationThatWillNotDo) {
    using Declaration = v1::Declaration;
    match.run_for(300ms);
    EXPECT_THAT(refusal_of([](Declaration& it) { it.set_protocol_version(2); }),
                IsClosure(CloseCode::unsupported_version, "version 2"));
    EXPECT_THAT(refusal_of([](Declaration& it) { it.set_game("my game"); }),
                IsClosure(CloseCode::invalid_name, "bad game name"));
    EXPECT_THAT(refusal_of([](Declaration& it) { it.set_game("runners"); }),
                IsClosure(CloseCode::invalid_name, "of its own"));
    EXPECT_THAT(refusal_of([](Declaration& it) { it.mutable_schema()->mutable_input(0)->clear_precision(); }),
                IsClosure(CloseCode::malformed_message, "input, property 'move'"));
    EXPECT_THAT(refusal_of([](Declaration& it) { it.set_tick_rate(UINT32_MAX); }),
                IsClosure(CloseCode::malformed_message, "tick_rate"));
    EXPECT_THAT(refusal_of([](Declaration& it) { it.set_linger_ms(UINT32_MAX); }),
                IsClosure(CloseCode::malformed_message, "an hour"));
    EXPECT_TRUE(hosting->is_idle());
}

TEST_F(HostingTest, ClosesAHostThatSpeaksOutOfTurnOrNotAtAll) {
    VirtualSocket mute{match.agenda(), *hosting, {}};
    VirtualSocket hasty{match.agenda(), *hosting, {}};
    v1::HostMessage report;
    report.mutable_report();
    hasty.write(report.SerializeAsString());
    VirtualHost& garbled = hosted();
    garbled.socket.write("\xff");
    match.run_for(10s);

    EXPECT_EQ(mute.closure.value_or(Closure{}).code, CloseCode::timed_out);
    EXPECT_EQ(hasty.closure.value_or(Closure{}).code, CloseCode::out_of_turn);
    EXPECT_EQ(garbled.socket.closure.value_or(Closure{}).code, CloseCode::malformed_message);
}

TEST_F(HostingTest, WithoutASecretTakesOnlyLocalHostsAndOnlySoMany) {
    hosting = &match.add_hosting({.max_hosts = 1});
    VirtualHost& stranger = hosts.emplace_back(match, *hosting);
    stranger.socket.is_remote = true;
    VirtualHost& first = hosted();

    EXPECT_THAT(stranger.socket.closure.value_or(Closure{}), IsClosure(CloseCode::unauthorized, "--secret"));
    EXPECT_THAT(refusal_of({}), IsClosure(CloseCode::unavailable, "at most 1 hosts"));
    first.socket.hang_up();
    match.run_for(500ms);
    EXPECT_TRUE(hosted().is_accepted);
}

TEST_F(HostingTest, WithASecretTakesOnlyAHostsTokenForThatGame) {
    const auto host_role = VerifiedToken::Role::host;
    const std::map<std::string, TokenResult> results{
        {"good", VerifiedToken{{{"game", "hosted"}}, host_role}},
        {"bad signature", Error{"bad signature"}},
        {"role is not host", VerifiedToken{}},
        {"expired", VerifiedToken{{}, host_role, true}},
        {"another game", VerifiedToken{{{"game", "other"}}, host_role}},
        {"one room", VerifiedToken{{{"room", "a"}}, host_role}},
    };
    hosting = &match.add_hosting(
        {.verify_token = [&](std::string_view token) { return results.at(std::string{token}); }});

    for (const auto& entry : results) {
        const Closure closure = refusal_of([&](v1::Declaration& it) { it.set_token(entry.first); });
        if (entry.first == "good") {
            EXPECT_THAT(closure.reason, IsEmpty());
        } else {
            EXPECT_THAT(closure, IsClosure(CloseCode::unauthorized, entry.first));
        }
    }
}

}  // namespace
}  // namespace tickwire::testing
