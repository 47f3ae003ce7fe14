// Tokens of other makers, and damaged ones, are tried on the real server in
// tests/integration/tokens.test.mjs.

#include "services/runtime/log_budget.hpp"
#include "services/tokens/jwt.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pair;

constexpr jwt::WallTime start_of_2030{1'893'456'000s};

/// A match whose gateways have a secret. The time of day passes with the match's clock.
class Tokens : public ::testing::Test {
protected:
    [[nodiscard]] jwt::WallTime time_of_day() const { return start_of_2030 + match.now().time_since_epoch(); }

    /// Alice's, unless the claims name another.
    [[nodiscard]] std::string token(Claims claims = {}) const {
        claims.emplace("sub", "alice");
        return jwt::sign(claims, time_of_day() + lifetime, secrets.front());
    }

    VirtualClient& enter(ClientOptions options) {
        VirtualClient& client = match.join(std::move(options));
        match.run_for(200ms);
        return client;
    }

    /// Speaks for the client, which claims a seat if it has a resume token.
    VirtualSocket& knock(const std::string& signed_token, const std::optional<std::string>& resume = {}) {
        VirtualSocket& socket = match.connect();
        socket.write(join_message([&](v1::Join& join) {
            join.set_token(signed_token);
            if (resume) join.mutable_resume()->set_token(*resume);
        }));
        match.run_for(100ms);
        return socket;
    }

    static v1::Welcome welcome_of(const VirtualSocket& socket) {
        return read_message(socket.received.at(0)).welcome();
    }

    void expect_refusal(ClientOptions options, const std::string& reason) {
        VirtualClient& client = enter(std::move(options));
        EXPECT_THAT(client.core().closure(), IsClosure(CloseCode::unauthorized, reason));
        EXPECT_EQ(client.core().state(), ConnectionState::closed);
    }

    static constexpr std::chrono::seconds lifetime{60};

    std::vector<std::string> secrets{"the first secret", "the second secret"};
    Runners game;
    Match match{game.definition(), {.verify_token = [this](std::string_view text) {
                    return jwt::verify(text, secrets, time_of_day());
                }}};
};

TEST_F(Tokens, AreAskedForBeforeAnythingIsToldOrOpened) {
    expect_refusal({}, "needs a token");
    expect_refusal({.spectator = true}, "needs a token");
    expect_refusal({.game = "unheard-of"}, "needs a token");
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
}

TEST_F(Tokens, GiveTheGameClaimsThatOptionsCannotForge) {
    TextMap at_admit;
    TextMap seated;
    game.on_admit = [&](const JoinRequest& request) {
        at_admit = request.claims;
        game.world->run_in_background([] { return true; }, [request](bool) { request.accept(); });
    };
    game.on_join = [&](const Player& player) { seated = player.claims; };
    const auto expiry =
        std::chrono::floor<std::chrono::seconds>((time_of_day() + lifetime).time_since_epoch());
    enter({.join_options = {{"sub", "admin"}}, .token = token({{"team", "red"}})});
    match.run_for(1s);
    EXPECT_THAT(at_admit, ElementsAre(Pair("exp", std::to_string(expiry.count())), Pair("sub", "alice"),
                                      Pair("team", "red")));
    EXPECT_EQ(seated, at_admit);
}

TEST_F(Tokens, OpenOnlyWhatTheyName) {
    expect_refusal({.token = token({{"game", "chess"}})}, "another game");
    expect_refusal({.room = "hall", .token = token({{"room", "attic"}})}, "another room");
    expect_refusal({.token = token({{"role", "spectator"}})}, "only for watching");
    expect_refusal({.token = token({{"role", "host"}})}, "cannot join");
    expect_refusal({.spectator = true, .token = token({{"role", "host"}})}, "cannot join");
    EXPECT_THAT(enter({.token = token({{"room", "a.>"}})}).core().closure(),
                IsClosure(CloseCode::invalid_name, "room"));

    for (const char* role : {"player", "spectator"}) {
        EXPECT_EQ(
            enter({.spectator = true, .token = token({{"role", role}, {"game", "runners"}})}).core().state(),
            ConnectionState::joined);
    }
}

TEST_F(Tokens, SendAJoinToTheirRoomAndNowhereElse) {
    const std::string for_attic = token({{"room", "attic"}});
    EXPECT_EQ(enter({.token = for_attic}).core().room()->name, "attic");
    game.world->set_locked(true);
    match.run_for(100ms);
    EXPECT_THAT(enter({.token = for_attic}).core().closure(), IsClosure(CloseCode::room_locked, "attic"));
}

TEST_F(Tokens, MayBeSignedWithEitherSecret) {
    const auto signed_with = [&](const char* key) {
        return jwt::sign({{"sub", "bob"}}, time_of_day() + lifetime, key);
    };
    EXPECT_EQ(enter({.token = signed_with("the second secret")}).core().state(), ConnectionState::joined);
    expect_refusal({.token = signed_with("a third secret")}, "signature");
}

TEST_F(Tokens, ExpireAfterTheLeeway) {
    const std::string aging = token();
    match.run_for(lifetime + jwt::leeway - 1s);
    EXPECT_EQ(enter({.token = aging}).core().state(), ConnectionState::joined);
    match.run_for(1s);
    expect_refusal({.token = aging}, "expired");
}

TEST_F(Tokens, BringBackAPlayerButNoSpectatorOnceExpired) {
    auto& player = enter({.token = token()});
    auto& spectator = enter({.spectator = true, .token = token()});
    match.run_for(lifetime + 10s);
    EXPECT_EQ(spectator.core().state(), ConnectionState::joined);

    player.cut(1s);
    spectator.cut(1s);
    match.run_for(10s);
    EXPECT_EQ(player.core().stats().resumes, 1U);
    EXPECT_THAT(spectator.core().closure(), IsClosure(CloseCode::unauthorized, "expired"));
    EXPECT_THAT(game.calls, ElementsAre("join 1"));
}

TEST_F(Tokens, TakeNoNewSeatOnceExpired) {
    const std::string expired = token();
    auto& first = knock(expired);
    first.hang_up();
    match.run_for(lifetime + 10s);
    for (const std::string& resume : {welcome_of(first).resume_token(), std::string{"guess"}, std::string{}})
        EXPECT_THAT(knock(expired, resume).closure.value(), IsClosure(CloseCode::seat_expired, ""));
    EXPECT_THAT(game.calls, ElementsAre("join 1", "leave 1"));
}

TEST_F(Tokens, MustComeWithAResumeAndNameItsPlayer) {
    auto& alice = knock(token());
    const std::string resume = welcome_of(alice).resume_token();
    EXPECT_THAT(knock("", resume).closure.value(), IsClosure(CloseCode::unauthorized, "needs a token"));
    EXPECT_THAT(knock(token({{"game", "chess"}}), resume).closure.value(),
                IsClosure(CloseCode::unauthorized, "another game"));
    EXPECT_THAT(knock(token({{"sub", "mallory"}}), resume).closure.value(),
                IsClosure(CloseCode::unauthorized, "another player"));
    EXPECT_FALSE(alice.closure);
}

TEST_F(Tokens, OfResumingAreGoodForOneSeat) {
    knock(token());
    auto& second = knock(token());
    const std::string resume = welcome_of(second).resume_token();
    for (const std::string& guess : {resume.substr(0, resume.size() - 1), resume + '\0'})
        EXPECT_THAT(knock(token(), guess).closure.value(), IsClosure(CloseCode::seat_expired, ""));
    EXPECT_THAT(knock(token({{"room", "attic"}}), resume).closure.value(),
                IsClosure(CloseCode::seat_expired, ""));

    EXPECT_EQ(welcome_of(knock(token(), resume)).player(), 2U);
    EXPECT_THAT(second.closure.value(), IsClosure(CloseCode::replaced, ""));
    EXPECT_THAT(game.calls, ElementsAre("join 1", "join 2"));
}

TEST_F(Tokens, StayOffTheBusWhileTheirClaimsSurviveACrash) {
    std::vector<std::string> published;
    match.bus().loses = [&](std::string_view, const std::string& payload) {
        published.push_back(payload);
        return false;
    };
    game.saves = true;
    const std::string signed_token = token();
    auto& client = enter({.token = signed_token});
    match.add_simulation();
    match.run_for(lifetime + 10s);
    match.crash_simulation(0);
    match.run_for(5s);

    EXPECT_EQ(client.core().stats().rollbacks, 1U);
    EXPECT_THAT(game.restored_claims, Contains(Pair("sub", "alice")));
    EXPECT_THAT(published, Contains(HasSubstr("alice")));
    EXPECT_THAT(published, Not(Contains(HasSubstr(signed_token.substr(signed_token.rfind('.'))))));
}

TEST_F(MatchTest, BelievesNoClaimsWithoutASecret) {
    TextMap claims{{"unset", ""}};
    game.on_join = [&](const Player& player) { claims = player.claims; };
    joined({.token = jwt::sign({{"sub", "admin"}}, start_of_2030, "any secret")});
    EXPECT_THAT(claims, IsEmpty());
}

TEST(LogBudget, IsRenewedEachMinute) {
    LogBudget budget;
    int lines = 0;
    for (TimePoint now{}; now < TimePoint{3min}; now += 100ms) lines += budget.spend(now) ? 1 : 0;
    EXPECT_EQ(lines, 3 * LogBudget::lines_per_minute);
}

}  // namespace
}  // namespace tickwire::testing
