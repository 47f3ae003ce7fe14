#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;
using Amend = std::function<void(v1::Report&)>;

/// A host of revision 1, whose rules have no `tick`.
class HostedChanges : public MatchTest {
protected:
    struct Setup {
        bool has_apply_input = false;
        bool has_can_see = false;
        Link link;
    };

    void start(const Setup& setup) {
        const auto adjust = [&](v1::Declaration& declaration) {
            declaration.set_revision(7);
            declaration.set_admits(setup.has_can_see);
            // The runner's items.
            declaration.mutable_schema()->mutable_entities(0)->mutable_properties(2)->set_visible_to(
                v1::AUDIENCE_GROUP);
        };
        host.emplace(match, hosting, adjust, setup.link);
        host->rules.emplace().set_apply_input(setup.has_apply_input);
        host->rules->set_can_see(setup.has_can_see);
        match.run_for(10ms + 2 * setup.link.latency);
    }

    VirtualClient& guest(ClientOptions options = {}) {
        options.game = "hosted";
        VirtualClient& client = joined(std::move(options));
        match.run_for(800ms);
        return client;
    }

    /// For a host that admits.
    VirtualClient& admitted(ClientOptions options = {}, v1::Report::Answer answer = {}) {
        VirtualClient& client = guest(std::move(options));
        answer.set_request(host->requests.back().request());
        report([&](v1::Report& report) { *report.add_answers() = answer; });
        return client;
    }

    /// Wakes the room, and returns once clients draw what the host then reports.
    void report(Amend amend = {}) {
        host->amend_next = std::move(amend);
        host->ask_for_turn();
        match.run_for(1s);
    }

    /// In these tests, a player's avatar has the player's number.
    static v1::Changes::Seat& add_seat(v1::Report& report, PlayerId player) {
        v1::Changes::Seat& seat = *report.mutable_changes()->add_seats();
        seat.set_player(player);
        seat.set_avatar(player);
        return seat;
    }

    static v1::Report::Entity& add_runner(v1::Report& report, EntityId id) {
        v1::Report::Entity& entity = *report.add_entities();
        entity.set_id(id);
        write_exact(Record{runner}, *entity.mutable_values());
        return entity;
    }

    static std::vector<EntityId> seen_by(const VirtualClient& client) {
        std::vector<EntityId> ids;
        for (const Entity& entity : client.scene().entities) ids.push_back(entity.id());
        return ids;
    }

    Hosting& hosting = match.add_hosting();
    std::optional<VirtualHost> host;
};

TEST_F(HostedChanges, TellsTheHostTheRevisionAndTheRoomsLimit) {
    start({});
    guest();
    EXPECT_EQ(parse<v1::HostNotice>(host->socket.received.front())->acceptance().revision(), 2);
    EXPECT_EQ(host->turns.front().calls(0).open().max_entities(), limits::entities);
}

TEST_F(HostedChanges, KeepsWhatAReportDoesNotMention) {
    start({});
    VirtualClient& first = guest();
    VirtualClient& second = guest();
    host->runners().at(1).set(secret, "ace");
    host->runners().at(2).set(health, 30);
    report([](v1::Report& report) {
        report.mutable_changes()->add_ids(0);
        report.mutable_changes()->add_numbers(5);
    });
    host->runners().at(1).set(position, {4, 2});
    report();

    EXPECT_EQ(first.avatar().get(position), (Vec2{4, 2}));
    EXPECT_EQ(first.avatar().get(secret), "ace");
    EXPECT_EQ(first.scene().find(2)->get(health), 30);
    EXPECT_EQ(first.scene().room.get(score), 5);

    second.core().leave();
    match.run_for(1s);
    report([](v1::Report& report) {
        v1::Changes::BlobChange& change = *report.mutable_changes()->add_blobs();
        change.set_id(1);
        change.set_index(1);
    });
    EXPECT_THAT(seen_by(first), ElementsAre(1));
    EXPECT_EQ(first.avatar().get(secret), "");
}

TEST_F(HostedChanges, PredictionNeedsNoCorrection) {
    start({.has_apply_input = true, .link = {.latency = 40ms, .jitter = 15ms}});
    VirtualClient& client = guest();
    client.core().set_prediction({.step = [](Entity& avatar, const Record& input, StepInfo step) {
        run(avatar, input, step.seconds);
    }});
    for (const Vec2 direction : {Vec2{1, 0}, Vec2{-0.33, 1}, Vec2{}}) {
        client.hold(move, direction);
        match.run_for(1s);
    }
    EXPECT_GT(client.avatar().get(position).x, 3);
    EXPECT_EQ(client.avatar().get(position), host->runners().at(1).get(position));
    EXPECT_EQ(client.core().stats().corrections, 0);
}

TEST_F(HostedChanges, ASleepingRoomGetsNoTurnsAndNoTimeout) {
    start({.link = {.latency = 80ms}});
    VirtualClient& client = guest();
    host->steps = 0;
    client.hold(move, {1, 0});
    match.run_for(1s);
    const std::size_t turns = host->turns.size();
    host->is_asleep = true;
    match.run_for(60s);
    host->wake();
    EXPECT_EQ(host->turns.size(), turns);
    EXPECT_FALSE(host->socket.closure);
    EXPECT_EQ(client.attempts(), 1);

    ASSERT_FALSE(client.core().send(note_of(7)));
    match.run_for(5s);
    ASSERT_EQ(host->turns.size(), turns + 1);
    const auto& calls = host->turns.back().calls();
    const auto event = std::ranges::find_if(calls, &v1::Call::has_handle_event);
    ASSERT_NE(event, calls.end());
    EXPECT_GT(event->handle_event().seen(), 3600);
    EXPECT_LE(calls.size(), 4);
    EXPECT_GT(calls.rbegin()->tick().frame(), 3600);
    EXPECT_EQ(host->steps, 0);
}

TEST_F(HostedChanges, AWakeBringsOneTurnAndATickKeepsThemComing) {
    start({});
    guest();
    host->turns.clear();
    report();
    EXPECT_EQ(host->turns.size(), 1);

    report([](v1::Report& report) { report.mutable_rules()->set_tick(true); });
    EXPECT_NEAR(static_cast<double>(host->turns.size()), 21, 1);
}

TEST_F(HostedChanges, AHostThatIgnoresTheTurnOfAWokenRoomIsClosed) {
    start({});
    VirtualClient& client = guest();
    host->is_asleep = true;
    ASSERT_FALSE(client.core().send(note_of(7)));
    match.run_for(11s);
    EXPECT_THAT(host->socket.closure.value_or(Closure{}), IsClosure(CloseCode::timed_out, "no Report"));
}

TEST_F(HostedChanges, ShowsAGroupItsPropertiesAndEvents) {
    start({});
    VirtualClient& friendly = guest();
    VirtualClient& rival = guest();
    std::vector<const VirtualClient*> hearers;
    for (VirtualClient* client : {&friendly, &rival})
        client->on_draw = [&, client](const Scene& scene) {
            hearers.insert(hearers.end(), scene.events.size(), client);
        };

    report([](v1::Report& report) {
        add_seat(report, 1).add_groups("red");
        add_seat(report, 2).add_groups("blue");
        v1::Report::Entity& chest = add_runner(report, 9);
        chest.set_group("red");
        chest.mutable_values()->mutable_blobs(0)->mutable_strings()->add_items("map");
        write_exact(note_of(1), *report.add_events()->mutable_values());
        report.mutable_events(0)->set_group("red");
    });

    EXPECT_THAT(friendly.scene().find(9)->get(items), ElementsAre("map"));
    EXPECT_THAT(rival.scene().find(9)->get(items), IsEmpty());
    EXPECT_THAT(hearers, ElementsAre(&friendly));
}

TEST_F(HostedChanges, ShowsEachMemberWhatTheHostGrants) {
    start({.has_can_see = true});
    v1::Report::Answer answer;
    answer.add_groups("red");
    VirtualClient& player = admitted({}, answer);
    VirtualClient& spectator = admitted({.spectator = true});
    answer.set_sees_all(true);
    VirtualClient& referee = admitted({.spectator = true}, answer);
    EXPECT_THAT(host->last_join.groups(), ElementsAre("red"));
    EXPECT_THAT(seen_by(player), IsEmpty());

    report([](v1::Report& report) {
        for (const EntityId id : {2U, 3U, 4U}) add_runner(report, id);
        v1::Changes::Seat& seat = add_seat(report, 1);
        for (const EntityId id : {3U, 1U, 2U, 3U}) seat.add_shown(id);
    });
    EXPECT_THAT(seen_by(player), ElementsAre(1, 2, 3));

    report([](v1::Report& report) {
        add_seat(report, 1).add_hidden(2);
        report.mutable_changes()->add_despawned(3);
    });
    EXPECT_THAT(seen_by(player), ElementsAre(1));
    EXPECT_THAT(seen_by(spectator), IsEmpty());
    EXPECT_THAT(seen_by(referee), ElementsAre(1, 2, 4));
}

TEST_F(HostedChanges, ABadReportClosesItsRoomAloneAndNamesTheCause) {
    const auto changes = [](v1::Report& report) { return report.mutable_changes(); };
    const auto move_runner = [&](v1::Report& report, std::initializer_list<double> numbers) {
        add_runner(report, 900);
        changes(report)->add_ids(900);
        for (const double each : numbers) changes(report)->add_numbers(each);
    };
    const auto change_blob = [&](v1::Report& report, std::uint32_t index) {
        add_runner(report, 900);
        v1::Changes::BlobChange& change = *changes(report)->add_blobs();
        change.set_id(900);
        change.set_index(index);
        return change.mutable_value();
    };
    const auto send = [](v1::Report& report, const char* group) {
        write_exact(note_of(1), *report.add_events()->mutable_values());
        report.mutable_events(0)->set_group(group);
        return report.mutable_events(0);
    };
    const std::vector<std::pair<std::string, Amend>> mistakes{
        {"changes entity 99, which", [&](v1::Report& it) { changes(it)->add_ids(99); }},
        {"changes entity 98, which", [&](v1::Report& it) { changes(it)->add_blobs()->set_id(98); }},
        {"despawns entity 99, which", [&](v1::Report& it) { changes(it)->add_despawned(99); }},
        {"ends before those of the id 900", [&](v1::Report& it) { move_runner(it, {1, 2}); }},
        {"has 1 more than its ids take", [&](v1::Report& it) { move_runner(it, {1, 2, 3, 4}); }},
        {"'position' of 'runner' is not finite", [&](v1::Report& it) { move_runner(it, {NAN, 2, 3}); }},
        {"has no blob at index 2", [&](v1::Report& it) { change_blob(it, 2); }},
        {"'items' of 'runner' has the wrong type",
         [&](v1::Report& it) { change_blob(it, 0)->set_data("x"); }},
        {"'secret' of 'runner'",
         [&](v1::Report& it) { change_blob(it, 1)->set_data(std::string(5000, 'x')); }},
        {"id must be at least",
         [&](v1::Report& it) {
             changes(it)->add_despawned(host->runners().begin()->second.id());
             add_runner(it, host->runners().begin()->second.id());
         }},
        {"and not is_avatar",
         [&](v1::Report& it) {
             add_runner(it, 900).set_is_avatar(true);
             it.mutable_entities(0)->set_owner(1);
         }},
        {"bad group name", [&](v1::Report& it) { add_runner(it, 900).set_group("a b"); }},
        {"bad group name", [&](v1::Report& it) { add_seat(it, 77).add_groups(""); }},
        {"bad group name", [&](v1::Report& it) { send(it, "a b"); }},
        {"both a recipient and a group", [&](v1::Report& it) { send(it, "red")->set_recipient(1); }},
        {"in 17 groups",
         [&](v1::Report& it) {
             v1::Changes::Seat& seat = add_seat(it, 1);
             while (seat.groups_size() < 17) seat.add_groups("red");
         }},
        {"rules have no can_see", [&](v1::Report& it) { add_seat(it, 1).add_shown(1); }},
        {"only a room's first Report", [&](v1::Report& it) { it.mutable_rules()->set_can_see(true); }},
    };
    start({});
    VirtualClient& bystander = guest({.room = "calm"});

    for (const auto& [cause, mistake] : mistakes) {
        VirtualClient& victim = guest({.room = "rough"});
        report(mistake);
        EXPECT_THAT(host->calls.back(), HasSubstr(cause));
        EXPECT_THAT(victim.core().closure(), IsClosure(CloseCode::room_closed, "the game failed"));
    }
    host->rules->set_can_see(true);
    guest({.room = "rough"});
    EXPECT_THAT(host->calls.back(), HasSubstr("need a Declaration with admits"));
    EXPECT_EQ(bystander.core().state(), ConnectionState::joined);
}

TEST_F(HostedChanges, ShowingAnEntityThatIsNotThereClosesTheRoom) {
    start({.has_can_see = true});
    admitted();
    report([](v1::Report& report) { add_seat(report, 1).add_shown(99); });
    EXPECT_THAT(host->calls.back(), HasSubstr("shows entity 99, which the room does not have"));
}

}  // namespace
}  // namespace tickwire::testing
