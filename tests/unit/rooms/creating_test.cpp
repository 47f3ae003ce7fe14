// How a room comes to be: its options, its code, who may create it, and what it keeps when it moves.

#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;
using ::testing::Pair;

const std::vector<JoinOption> on_ice{{"map", "ice"}};

class Creating : public ::testing::Test {
protected:
    explicit Creating(const std::function<void(GameDefinition&)>& adjust = [](GameDefinition&) {})
        : match([&] {
              GameDefinition definition = game.definition(4);
              // docs/rooms.md quotes this.
              definition.check_options = [](const TextMap& options) -> std::optional<std::string> {
                  if (options.value_or("map", "sand") == "lava") return "there is no such map";
                  return std::nullopt;
              };
              adjust(definition);
              return definition;
          }()) {
        match.add_gateway();
        match.run_for(1ms);
    }

    ClientCore& join(ClientOptions options, Duration wait = 300ms) {
        VirtualClient& client = match.join(std::move(options));
        match.run_for(wait);
        return client.core();
    }

    std::string room_of(const ClientCore& client) {
        return client.state() == ConnectionState::joined ? client.room()->name : client.closure().reason;
    }

    void expect_unlisted_on_ice() {
        EXPECT_THAT(game.world->options(), ElementsAre(Pair("map", "ice")));
        EXPECT_EQ(match.gateway().directory().catalog().size(), 1U);
        EXPECT_THAT(match.gateway().rooms(), IsEmpty());
    }

    Runners game;
    Match match;
};

TEST_F(Creating, GivesTheGameItsOptionsAndTheRoomACode) {
    EXPECT_EQ(room_of(join({.create = on_ice})), "CODE1");
    EXPECT_THAT(game.world->options(), ElementsAre(Pair("map", "ice")));
    EXPECT_THAT(match.gateway(1).rooms(), ElementsAre(RoomListing{"runners", "CODE1", 1, 4}));
}

TEST_F(Creating, PassesOverACodeThatIsTaken) {
    join({.room = "CODE1"}, 1ms);
    EXPECT_EQ(room_of(join({.unlisted = true})), "CODE2");
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 1"));
}

TEST_F(Creating, LeavesARoomThatExistsAsItIs) {
    join({.room = "den", .create = on_ice, .unlisted = true});
    EXPECT_EQ(room_of(join({.room = "den", .create = {{{"map", "lava"}}}, .open_to_quick_join = true})),
              "den");
    expect_unlisted_on_ice();
}

TEST_F(Creating, FailsWithTheGamesReasonAndLeavesTheNameFree) {
    EXPECT_THAT(join({.room = "den", .create = {{{"map", "lava"}}}}).closure(),
                IsClosure(CloseCode::refused, "no such map"));
    EXPECT_EQ(game.world, nullptr);
    EXPECT_EQ(join({.room = "den", .must_exist = true}).closure().code, CloseCode::room_not_found);
    EXPECT_EQ(room_of(join({.room = "den", .create = on_ice})), "den");
}

TEST_F(Creating, NamesTheLimitThatOptionsOrAFilterArePast) {
    std::vector<JoinOption> many;
    for (int i = 0; i < 33; ++i) many.push_back({"n" + std::to_string(i), "v"});
    const auto refusal = [&](ClientOptions options) { return join(std::move(options), 1ms).closure(); };
    constexpr CloseCode malformed = CloseCode::malformed_message;

    EXPECT_THAT(refusal({.create = many}),
                IsClosure(malformed, "options may have at most 32 values, not 33"));
    EXPECT_THAT(refusal({.create = {{{"a", std::string(4096, 'x')}}}}),
                IsClosure(malformed, "4096 bytes, not 4097"));
    EXPECT_THAT(refusal({.create = {{{"a b", "c"}}}}), IsClosure(malformed, "bad name in a room's options"));
    EXPECT_THAT(refusal({.filter = many}), IsClosure(malformed, "a filter may have at most 16 values"));
    EXPECT_THAT(refusal({.unlisted = true, .must_exist = true}), IsClosure(malformed, "needs a name"));
    EXPECT_THAT(match.notices(), IsEmpty());
}

TEST_F(Creating, OpensAndStoresNothingForAMistypedCode) {
    const std::size_t subscriptions = match.bus().subscription_count();
    for (const bool spectator : {false, true}) {
        EXPECT_THAT(join({.room = "C0DE", .spectator = spectator, .must_exist = true}, 1ms).closure(),
                    IsClosure(CloseCode::room_not_found, "there is no such room"));
    }
    match.run_for(200ms);
    EXPECT_EQ(match.store().last_revision, 0U);
    EXPECT_THAT(match.notices(), IsEmpty());
    EXPECT_EQ(match.bus().subscription_count(), subscriptions);
}

TEST_F(Creating, IsKnownAtOnceOnAnotherGateway) {
    match.add_simulation();
    match.run_for(1s);
    join({.unlisted = true}, 1ms);
    ASSERT_EQ(match.gateway(1).directory().catalog().size(), 0U);
    EXPECT_EQ(room_of(join({.room = "CODE1", .must_exist = true})), "CODE1");
}

TEST_F(Creating, IsNotDeniedByALateAnswerToAnEarlierLookup) {
    const std::string answers = subjects::from_room({"runners", "den"});
    std::string late_answer;
    match.bus().loses = [&](std::string_view subject, const std::string& payload) {
        if (subject == answers) late_answer = payload;
        return subject == answers;
    };
    const ClientCore& early = join({.room = "den", .must_exist = true}, 1ms);
    match.bus().loses = {};
    match.isolate_gateway(0, true);
    join({.room = "den"}, 1ms);
    const ClientCore& later = join({.room = "den", .must_exist = true}, 1ms);
    match.isolate_gateway(0, false);
    match.bus().publish(answers, late_answer);
    match.run_for(1s);

    EXPECT_EQ(early.closure().code, CloseCode::room_not_found);
    EXPECT_EQ(room_of(later), "den");
}

TEST_F(Creating, KeepsQuickJoinOutOfAnUnlistedRoomOfItsOwnName) {
    join({.room = "runners", .unlisted = true}, 1ms);
    EXPECT_EQ(room_of(join({}, 1s)), "runners-2");
}

TEST_F(Creating, HoldsThroughAHandoverAndACrash) {
    game.saves = true;
    join({.create = on_ice, .unlisted = true});
    game.world->set_metadata({{"phase", "play"}});
    match.add_simulation();
    match.drain_simulation(0);
    match.run_for(2s);
    expect_unlisted_on_ice();
    game.world->set_metadata({{"round", "2"}});
    match.run_for(2s);
    match.crash_simulation(1);
    match.add_simulation();
    match.run_for(5s);

    expect_unlisted_on_ice();
    EXPECT_THAT(game.world->metadata(), ElementsAre(Pair("phase", "play"), Pair("round", "2")));
    EXPECT_THAT(game.calls, ElementsAre("join 1", "restore 1", "restore 1"));
}

TEST_F(Creating, HoldsForARoomThatRestartsWithOnlyItsLease) {
    join({.room = "den", .create = on_ice, .unlisted = true}).suspend();
    match.run_for(1s);
    match.crash_simulation(0);
    match.add_simulation();
    match.run_for(5s);

    EXPECT_EQ(room_of(join({.room = "den", .must_exist = true})), "den");
    expect_unlisted_on_ice();
}

TEST_F(Creating, HoldsForARoomThatRestartsWithOnlyAGuest) {
    ClientCore& creator = join({.create = on_ice, .unlisted = true});
    const ClientCore& guest = join({.room = "CODE1", .must_exist = true});
    creator.leave();
    match.run_for(1s);
    match.crash_simulation(0);
    match.store().entries.clear();
    match.add_simulation();
    match.run_for(5s);

    EXPECT_EQ(guest.stats().restarts, 1U);
    expect_unlisted_on_ice();
}

TEST_F(Creating, StaysUnlistedUnderItsCodeForWhoeverRejoins) {
    VirtualClient& creator = match.join({.rejoin = true, .unlisted = true});
    match.run_for(300ms);
    ClientCore& guest = join({.room = "CODE1", .rejoin = true});
    creator.cut(15s);
    match.crash_gateway(1);
    match.crash_simulation(0);
    match.store().entries.clear();
    match.add_simulation();
    match.run_for(14s);
    ASSERT_EQ(guest.stats().rejoins, 1U);
    EXPECT_THAT(match.gateway().rooms(), IsEmpty());

    guest.leave();
    match.run_for(15s);
    EXPECT_EQ(creator.core().stats().rejoins, 1U);
    EXPECT_EQ(room_of(creator.core()), "CODE1");
}

TEST_F(Creating, TellsAMadeUpResumeNothingOfAnUnlistedRoom) {
    join({.room = "den", .unlisted = true});
    const auto answer_for = [&](const std::string& room) {
        VirtualSocket& socket = match.connect();
        socket.write(join_message([&](v1::Join& asked) {
            asked.set_room(room);
            asked.set_must_exist(true);
            asked.mutable_resume()->set_token("made up");
        }));
        match.run_for(10ms);
        return socket.closure.value();
    };
    EXPECT_EQ(answer_for("den"), answer_for("nowhere"));
}

class CreatingBadly : public Creating {
protected:
    CreatingBadly()
        : Creating([](GameDefinition& definition) {
              definition.check_options = [](const TextMap&) -> std::optional<std::string> {
                  throw std::runtime_error("a bug");
              };
          }) {}
};

TEST_F(CreatingBadly, TellsOnlyTheLogWhatTheCheckThrew) {
    EXPECT_THAT(join({.create = on_ice}).closure(), IsClosure(CloseCode::room_closed, "the game failed"));
    EXPECT_THAT(match.notices(), ::testing::Contains("room runners/CODE1 failed: a bug"));
}

class CreatingPersistent : public Creating {
protected:
    CreatingPersistent() : Creating([](GameDefinition& definition) { definition.persistent = true; }) {}
};

TEST_F(CreatingPersistent, ExistsWhileAsleepAndUntilDeleted) {
    game.saves = true;
    EXPECT_EQ(join({.room = "den", .must_exist = true}).closure().code, CloseCode::room_not_found);
    join({.room = "den", .create = on_ice, .unlisted = true}).leave();
    match.run_for(5s);
    ASSERT_EQ(match.simulation().stats().rooms, 0U);
    match.store().entries.erase({.name = "runners.den"});

    EXPECT_EQ(room_of(join({.room = "den", .must_exist = true})), "den");
    expect_unlisted_on_ice();
    game.world->delete_room("over");
    match.run_for(1s);
    EXPECT_EQ(join({.room = "den", .must_exist = true}).closure().code, CloseCode::room_not_found);
}

class CreatingForbidden : public Creating {
protected:
    CreatingForbidden()
        : Creating([](GameDefinition& definition) { definition.clients_create_rooms = false; }) {}
};

TEST_F(CreatingForbidden, RefusesEveryWayThatAClientHas) {
    EXPECT_THAT(join({.create = on_ice}).closure(), IsClosure(CloseCode::refused, "lets no client create"));
    for (const ClientOptions& options : std::vector<ClientOptions>{
             {}, {.room = "den"}, {.spectator = true}, {.room = "den", .unlisted = true}})
        EXPECT_THAT(join(options).closure(), IsClosure(CloseCode::room_not_found, "lets no client create"));
    EXPECT_EQ(match.store().last_revision, 0U);
}

class CreatingHosted : public Creating {
protected:
    CreatingHosted() { match.run_for(1s); }

    VirtualHost host{match, match.add_hosting(), [](v1::Declaration& declaration) {
                         declaration.set_revision(2);
                         declaration.set_admits(true);
                     }};
};

TEST_F(CreatingHosted, IsListedOnlyOnceTheHostHasAccepted) {
    host.is_asleep = true;
    host.amend_next = [](v1::Report& report) { (*report.mutable_metadata())["mode"] = "duel"; };
    join({.game = "hosted", .create = on_ice}, 400ms);
    EXPECT_THAT(match.gateway().rooms(), IsEmpty());
    host.wake();
    match.run_for(300ms);

    EXPECT_EQ(host.turns.at(0).calls(0).open().options().at("map"), "ice");
    EXPECT_THAT(match.gateway().rooms(),
                ElementsAre(RoomListing{"hosted", "CODE1", 1, 64, false, {{"mode", "duel"}}}));
}

TEST_F(CreatingHosted, CountsAGuessWhileTheOnlyHostDrains) {
    struct Guesser final : Peer {
        void send(std::span<const std::string_view> /*parts*/) override {}
        [[nodiscard]] bool is_backed_up() const override { return false; }
        std::optional<Closure> admit_room(bool /*exists*/, TimePoint /*now*/) override {
            return Closure{CloseCode::address_limit};
        }
        void close(const Closure& closure) override { code = closure.code; }
        CloseCode code{};
    };
    match.join({.game = "hosted", .unlisted = true});
    match.run_for(1s);
    host.drain();
    match.run_for(1s);

    EXPECT_EQ(join({.game = "hosted", .room = "wrong"}).closure().code, CloseCode::unavailable);
    for (const char* room : {"CODE1", "wrong"}) {
        Guesser guesser;
        const std::string message = join_message([&](v1::Join& asked) {
            asked.set_game("hosted");
            asked.set_room(room);
        });
        match.gateway().handle_message(match.gateway().handle_open(guesser, match.now()), message,
                                       match.now());
        EXPECT_EQ(guesser.code, CloseCode::address_limit) << room;
    }
}

TEST_F(CreatingHosted, PassesOnTheHostsRefusal) {
    host.amend_next = [](v1::Report& report) { report.set_options_refusal("no such map"); };
    EXPECT_THAT(join({.game = "hosted", .create = on_ice}).closure(),
                IsClosure(CloseCode::refused, "no such map"));
    EXPECT_EQ(host.room_count(), 0U);
}

}  // namespace
}  // namespace tickwire::testing
