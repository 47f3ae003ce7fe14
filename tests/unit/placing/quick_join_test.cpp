#include "proto/mapping/mapping.hpp"
#include "tests/support/virtual_host.hpp"
#include "tests/unit/placing/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::Each;
using ::testing::Pair;
using ::testing::SizeIs;

/// Two gateways and two simulations. A room's metadata is its "mode", and its "password" is needed to join.
class QuickJoin : public Duels {
protected:
    QuickJoin() : Duels(with_options) {
        match.add_gateway();
        match.add_simulation();
        match.run_for(1s);
        match.bus().loses = [this](std::string_view subject, const std::string&) {
            if (!subject.starts_with("tickwire.from2.")) ++messages;
            return false;
        };
    }

    class Picky final : public Game {
    public:
        explicit Picky(World& world) : password_(world.options().value_or("password", "")) {
            world.set_metadata({{"mode", world.options().value_or("mode", "")}});
        }

        void admit(JoinRequest request) override {
            if (request.options.contains("banned")) return request.refuse("banned");
            request.options.value_or("password", "") == password_ ? request.accept()
                                                                  : request.refuse("wrong password");
        }

    private:
        std::string password_;
    };

    static void with_options(GameDefinition& definition) {
        definition.create = [](World& world) { return std::make_unique<Picky>(world); };
    }

    /// Connections of the first release's kind, which all arrive in one instant, through the gateways in
    /// turn.
    std::vector<VirtualSocket*> crowd(int count, const std::function<void(int, v1::Join&)>& adjust = {}) {
        std::vector<VirtualSocket*> sockets;
        for (int i = 0; i < count; ++i) {
            sockets.push_back(&match.connect());
            sockets.back()->write(join_message([&](v1::Join& join) { adjust ? adjust(i, join) : void(); }));
        }
        return sockets;
    }

    /// How many of them each room has welcomed. The others count under the empty name.
    static std::map<std::string, int> sizes(const std::vector<VirtualSocket*>& sockets) {
        std::map<std::string, int> rooms;
        for (const VirtualSocket* socket : sockets)
            ++rooms[socket->received.empty() ? "" : read_message(socket->received.front()).welcome().room()];
        return rooms;
    }

    void open_with_password(const std::string& room) {
        order("create { settings { options { key: 'password' value: 'secret' } } }", {"runners", room});
    }

    [[nodiscard]] std::size_t rooms_opened() const {
        return static_cast<std::size_t>(std::ranges::count_if(
            match.notices(), [](const auto& line) { return line.ends_with(" opened"); }));
    }

    /// All but what rooms publish, which grows with time.
    int messages = 0;
};

TEST_F(QuickJoin, PairsUpACrowdForLittleMoreThanJoiningByName) {
    const auto named =
        crowd(200, [](int i, v1::Join& join) { join.set_room("pair-" + std::to_string(i / 2)); });
    match.run_for(100ms);
    EXPECT_THAT(sizes(named), SizeIs(100));
    const int by_name = std::exchange(messages, 0);

    const auto quick = crowd(200);
    match.run_for(100ms);
    EXPECT_THAT(sizes(quick), ::testing::AllOf(SizeIs(100), Each(Pair(HasSubstr("runners"), 2))));
    EXPECT_LT(messages, 2 * by_name);
}

TEST_F(QuickJoin, PairsUpACrowdOverALossyBus) {
    match.bus().faults = {.loss = 0.1, .repeats = 0.1, .delay = 20ms};
    const auto sockets = crowd(60);
    match.run_for(5s);
    EXPECT_THAT(sizes(sockets), Each(Pair(HasSubstr("runners"), ::testing::Le(2))));
    EXPECT_LE(sizes(sockets).size(), 32U);
}

TEST_F(QuickJoin, KeepsACrowdsPlacerWhileItsHeartbeatsAreLate) {
    const std::uint64_t first = match.gateway().directory().choose_placer("runners", match.now()).value().id;
    std::set<std::string> asked;
    match.bus().loses = [&](std::string_view subject, const std::string& payload) {
        if (subject.starts_with("tickwire.seat-requests.")) asked.emplace(subject);
        return subject == subjects::heartbeat && parse<v1::Heartbeat>(payload).value().simulation() == first;
    };
    crowd(100);
    match.run_for(1s);
    crowd(2);
    match.run_for(10ms);
    EXPECT_THAT(asked, ElementsAre(subjects::seat_requests(first)));
    match.bus().loses = {};
}

TEST_F(QuickJoin, AsksLessOftenForEachRoomWhileManyWaitToOpen) {
    match.bus().loses = [this](std::string_view subject, const std::string&) {
        const bool is_summons = subject.starts_with("tickwire.summons.");
        if (is_summons || subject.starts_with("tickwire.to2.")) ++messages;
        return is_summons;
    };
    constexpr int rooms = 1000;
    crowd(rooms, [](int i, v1::Join& join) { join.set_room("solo-" + std::to_string(i)); });
    match.run_for(1500ms);
    // A Summons and a packet for each, and one repeat of both.
    EXPECT_EQ(messages, 4 * rooms);
}

TEST_F(QuickJoin, BringsTogetherTwoWhoArriveAtDifferentGateways) {
    for (const char* room : {"runners", "runners-2", "runners-3"}) {
        const auto pair = crowd(2);
        match.run_for(1ms);
        EXPECT_THAT(sizes(pair), ElementsAre(Pair(room, 2)));
    }
}

TEST_F(QuickJoin, GivesOutASeatAgainAsSoonAsItIsFree) {
    VirtualClient& first = joined();
    joined();
    first.core().leave();
    match.run_for(100ms);
    EXPECT_EQ(outcome_of(), "runners");
}

TEST_F(QuickJoin, UsesTheLowestFreeNumber) {
    joined({.room = "runners-2"});
    joined({.room = "runners-2"});
    crowd(2);
    EXPECT_EQ(outcome_of(), "runners-3");
    order("close {}", {"runners", "runners"});
    EXPECT_EQ(outcome_of(), "runners-3");
    EXPECT_EQ(outcome_of(), "runners");
}

TEST_F(QuickJoin, EntersOnlyNumberedRoomsAndThoseThatAreOpenToIt) {
    joined({.room = "friends"});
    order("create { settings { unlisted: true } }", {"runners", "runners"});
    order("create {} lock: true", {"runners", "runners-2"});
    order("create {} reserve { sub: 'ann' } reserve { sub: 'bob' }", {"runners", "runners-3"});
    order("create { settings { open_to_quick_join: true } }", {"runners", "cup"});
    const auto sockets = crowd(3);
    match.run_for(300ms);
    EXPECT_THAT(sizes(sockets), ElementsAre(Pair("cup", 2), Pair("runners-4", 1)));
}

TEST_F(QuickJoin, PassesOverARoomWithAPassword) {
    open_with_password("runners");
    EXPECT_EQ(outcome_of(), "runners-2");
    EXPECT_EQ(outcome_of(), "runners-2");
    EXPECT_EQ(outcome_of({.join_options = {{"password", "secret"}}}), "runners");
}

TEST_F(QuickJoin, BringsPlayersTogetherHoweverManyRoomsRefuse) {
    for (int number = 2; number < 40; ++number) open_with_password("runners-" + std::to_string(number));
    crowd(2);
    match.run_for(100ms);
    EXPECT_EQ(outcome_of(), "runners-40");
    EXPECT_EQ(outcome_of(), "runners-40");
}

TEST_F(QuickJoin, TakesTheRefusalOfANewRoomAsFinal) {
    joined();
    EXPECT_EQ(outcome_of({.join_options = {{"banned", "1"}}}), "banned");
    EXPECT_EQ(rooms_opened(), 2U);
    EXPECT_EQ(outcome_of(), "runners");
}

TEST_F(QuickJoin, RefusesACrowdWithoutMultiplyingIt) {
    const auto sockets = crowd(100, [](int, v1::Join& join) { (*join.mutable_options())["banned"] = "1"; });
    match.run_for(2s);
    EXPECT_THAT(sizes(sockets), ElementsAre(Pair("", 100)));
    EXPECT_EQ(match.gateway(0).stats().connections + match.gateway(1).stats().connections, 0U);
    EXPECT_LE(rooms_opened(), 100U);
}

TEST_F(QuickJoin, OpensRoomsForEachFilter) {
    const auto sockets = crowd(8, [](int i, v1::Join& join) {
        (*join.mutable_filter())["mode"] = i < 3 || i == 7 ? "duel" : "race";
    });
    match.run_for(1s);
    EXPECT_THAT(sizes(sockets), ::testing::AllOf(SizeIs(4), Each(Pair(HasSubstr("runners"), 2))));
    EXPECT_THAT(sizes({sockets[3], sockets[4], sockets[5], sockets[6]}), SizeIs(2));
}

TEST_F(QuickJoin, FindsARoomByItsMetadata) {
    joined();
    order("create { settings { open_to_quick_join: true options { key: 'mode' value: 'duel' } } }",
          {"runners", "cup"});
    EXPECT_EQ(outcome_of({.filter = {{"mode", "race"}}}), "runners-2");
    EXPECT_EQ(outcome_of({.filter = {{"mode", "duel"}}}), "cup");
    EXPECT_EQ(outcome_of({.filter = {{"mode", ""}}}), "runners");
}

TEST_F(QuickJoin, SaysSoIfEvenANewRoomDoesNotMatch) {
    EXPECT_THAT(outcome_of({.filter = {{"map", "ice"}}}), HasSubstr("does not match the filter"));
    EXPECT_EQ(rooms_opened(), 1U);
}

TEST_F(QuickJoin, ChecksTheFilterAtTheDoor) {
    EXPECT_EQ(outcome_of({.filter = {{"mode", "duel"}}}), "runners");
    match.bus().loses = [](std::string_view subject, const std::string&) {
        return subject == subjects::vacancies("runners");
    };
    order("close {}", {"runners", "runners"});
    match.run_for(200ms);
    order("create {}", {"runners", "runners"});
    EXPECT_EQ(outcome_of({.filter = {{"mode", "duel"}}}), "runners-2");
}

TEST_F(QuickJoin, GoesOnWhenThePlacerDies) {
    const auto before = crowd(8);
    match.run_for(1s);
    match.crash_simulation(0);
    const auto after = crowd(8);
    match.run_for(6s);
    EXPECT_THAT(sizes(after), Each(Pair(HasSubstr("runners"), ::testing::Le(2))));
}

TEST_F(QuickJoin, TimesOutIfNoSeatIsGranted) {
    match.bus().loses = [](std::string_view subject, const std::string&) {
        return subject.starts_with("tickwire.seat");
    };
    crowd(1);
    match.run_for(11s);
    EXPECT_EQ(match.gateway(0).stats().closures[CloseCode::unavailable], 1U);
}

TEST_F(QuickJoin, FillsHostedRooms) {
    VirtualHost host{
        match, match.add_hosting(), [](v1::Declaration& game) { game.set_capacity(2); }, {.latency = 20ms}};
    match.run_for(500ms);
    const auto sockets = crowd(10, [](int, v1::Join& join) { join.set_game("hosted"); });
    match.run_for(1s);
    EXPECT_THAT(sizes(sockets), ::testing::AllOf(SizeIs(5), Each(Pair(HasSubstr("hosted"), 2))));
}

TEST(ManyWaitingRooms, AreTakenOverAsSoonAsTheirSimulationIsDead) {
    constexpr std::size_t rooms = 1200;
    Runners game;
    Match match{game.definition(2), {.rates = {.tick_rate = 4, .send_every = 1}}};
    match.add_simulation();
    match.run_for(1s);
    for (std::size_t i = 0; i < rooms; ++i)
        match.connect().write(
            join_message([i](v1::Join& join) { join.set_room("solo-" + std::to_string(i)); }));
    match.run_for(1500ms);
    match.crash_simulation(0);
    match.run_for(2600ms);
    EXPECT_EQ(match.simulation(1).stats().rooms, rooms);
}

class QuickJoinWithoutCreating : public Duels {
protected:
    QuickJoinWithoutCreating() : Duels([](GameDefinition& game) { game.clients_create_rooms = false; }) {}
};

TEST_F(QuickJoinWithoutCreating, EntersOnlyTheRoomsThatExist) {
    order("create { settings { open_to_quick_join: true } }");
    EXPECT_EQ(outcome_of(), "duel");
    EXPECT_EQ(outcome_of(), "duel");
    EXPECT_THAT(joined().core().closure(), IsClosure(CloseCode::room_not_found, "no room has a free seat"));
}

}  // namespace
}  // namespace tickwire::testing
