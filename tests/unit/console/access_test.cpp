#include "tests/unit/console/fixture.hpp"

namespace tickwire::testing {
namespace {

using ConsoleAccess = WithConsole;

TEST_F(ConsoleAccess, TellsAPageNothingWithoutTheKey) {
    joined();
    for (const char* wrong : {"", "sesam", "sesamE", "sesame!"}) {
        const ConsolePage& page = console.sign_in(wrong);
        match.run_for(2s);
        EXPECT_EQ(page.socket.closure.value().code, CloseCode::unauthorized);
        EXPECT_EQ(page.messages, 0U);
    }
}

TEST_F(ConsoleAccess, TakesNoOrderBeforeTheSignIn) {
    VirtualClient& player = joined();
    ConsolePage& page = console.connect();
    page.send({{"type", "order"}, {"action", "close"}, {"game", "runners"}, {"room", "runners"}});
    match.run_for(2s);
    EXPECT_EQ(page.socket.closure.value().code, CloseCode::out_of_turn);
    EXPECT_EQ(player.core().state(), ConnectionState::joined);
}

TEST_F(ConsoleAccess, IsNotBlockedByPagesThatNeverSignIn) {
    std::vector<ConsolePage*> silent;
    while (silent.size() < 2 * Console::max_waiting_pages) silent.push_back(&console.connect());
    EXPECT_EQ(overview().number("/overview/totals/rooms"), 0);
    EXPECT_EQ(silent.front()->socket.closure.value().code, CloseCode::unavailable);
    match.run_for(Console::sign_in_timeout);
    EXPECT_EQ(silent.back()->socket.closure.value().code, CloseCode::timed_out);
}

TEST_F(ConsoleAccess, LimitsTheOpenPages) {
    for (std::size_t i = 0; i < Console::max_pages; ++i) console.sign_in();
    EXPECT_THAT(overview().socket.closure.value(),
                IsClosure(CloseCode::unavailable, "at most 16 consoles may be open"));
}

TEST_F(ConsoleAccess, NamesWhatIsWrongWithAMessage) {
    const auto refusal_of = [this](const std::string& message) {
        ConsolePage& page = console.sign_in();
        page.socket.write(message);
        match.run_for(100ms);
        return page.socket.closure.value_or(Closure{}).reason;
    };
    EXPECT_THAT(refusal_of("[]"), HasSubstr("not a JSON object"));
    EXPECT_THAT(refusal_of(R"({"type":"select","roomPage":-1})"), HasSubstr("'roomPage' must be"));
    EXPECT_THAT(refusal_of(R"({"type":"select","sort":"age"})"), HasSubstr("'sort' must be"));
    EXPECT_THAT(refusal_of(R"({"type":"select","game":"a","room":"*"})"), HasSubstr("bad game or room name"));
    EXPECT_THAT(refusal_of(std::string(max_page_message_bytes + 1, ' ')), HasSubstr("at most 32768 bytes"));
}

TEST(ConsoleTokens, MustBeAnAdminsForTheWholeDeployment) {
    const auto refusal_of = [](const VerifiedToken& token) {
        const auto check = require_admin_token([&](std::string_view) { return token; });
        return check("token").value_or(Error{}).message;
    };
    using Role = VerifiedToken::Role;
    EXPECT_EQ(refusal_of({.role = Role::admin}), "");
    for (const Role role : {Role::player, Role::spectator, Role::host})
        EXPECT_EQ(refusal_of({.role = role}), "the token's role is not admin");
    EXPECT_THAT(refusal_of({{{"game", "chess"}}, Role::admin}), HasSubstr("one game or room"));
    EXPECT_THAT(refusal_of({{{"iss", "id"}, {"role", "admin"}}, Role::player}), HasSubstr("with an 'iss'"));
}

TEST(ConsoleTokens, CloseAnOpenPageWhenTheyExpire) {
    Runners game;
    Match match{game.definition()};
    VerifiedToken token{.role = VerifiedToken::Role::admin};
    VirtualConsole console{match, require_admin_token([&](std::string_view) { return token; })};
    const ConsolePage& page = console.sign_in();
    match.run_for(2s);
    ASSERT_FALSE(page.socket.closure);
    token.has_expired = true;
    match.run_for(2s);
    EXPECT_THAT(page.socket.closure.value(), IsClosure(CloseCode::unauthorized, "the token has expired"));
}

}  // namespace
}  // namespace tickwire::testing
