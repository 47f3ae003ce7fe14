#include "services/gateway/backend/back_end.hpp"

#include "tests/unit/placing/fixture.hpp"

#include <regex>

namespace tickwire::testing {
namespace {

MATCHER_P2(IsResponse, status, text, "") {
    *result_listener << "it is " << static_cast<int>(arg.status) << ": " << arg.body;
    return static_cast<int>(arg.status) == status && arg.body.find(text) != std::string::npos;
}

class BackEndApi : public Duels {
protected:
    BackEndApi()
        : Duels([](GameDefinition& definition) {
              definition.check_options = [](const TextMap& options) -> std::optional<std::string> {
                  if (options.value_or("map", "ice") != "ice") return "there is no such map";
                  return std::nullopt;
              };
          }) {}

    HttpResponse ask(std::string_view method, const std::string& path, std::string_view body = "",
                     std::string_view query = "") {
        std::optional<HttpResponse> response;
        api.handle(
            {method, "/backend/rooms" + path, query, "", body},
            [&](const HttpResponse& given) { response = given; }, match.now());
        while (!response) match.run_for(10ms);
        return *response;
    }

    static std::string field_of(const HttpResponse& response, const std::string& name) {
        std::smatch found;
        std::regex_search(response.body, found, std::regex{'"' + name + R"x(":"(\w+)")x"});
        return found[1];
    }

    TokenResult token = VerifiedToken{.role = VerifiedToken::Role::backend};
    BackEnd api{match.gateway().commands(), match.gateway().directory().catalog(),
                [this](std::string_view) { return token; }};
};

TEST_F(BackEndApi, CreatesARoomUnderACodeWithSeatsForANameAndAKey) {
    const HttpResponse created =
        ask("POST", "/runners", R"({"options":{"map":"ice"},"seats":[{"sub":"ann"},{}]})");
    ASSERT_THAT(created, IsResponse(201, R"("seats":[{"sub":"ann"},{"reservation":")"));
    EXPECT_EQ(game.world->options().at("map"), "ice");
    const std::string room = field_of(created, "room");
    EXPECT_THAT(outcome_of({.room = room}), HasSubstr("is full"));
    EXPECT_EQ(outcome_of({.room = room, .token = "ann"}), room);
    EXPECT_EQ(outcome_of({.room = room, .reservation = field_of(created, "reservation")}), room);
}

TEST_F(BackEndApi, CreatesANamedRoomOnce) {
    EXPECT_THAT(ask("PUT", "/runners/cup", R"({"unlisted":true})"), IsResponse(201, "cup"));
    EXPECT_THAT(ask("PUT", "/runners/cup", R"({"unlisted":true})"), IsResponse(200, "cup"));
    EXPECT_THAT(ask("PUT", "/runners/cup"), IsResponse(409, "other settings"));
}

TEST_F(BackEndApi, PassesOnTheGamesRefusalOfOptions) {
    EXPECT_THAT(ask("PUT", "/runners/cup", R"({"options":{"map":"lava"}})"), IsResponse(422, "no such map"));
    EXPECT_THAT(ask("PUT", "/runners/cup"), IsResponse(201, "cup"));
}

TEST_F(BackEndApi, LeavesNoRoomIfItsSeatsDoNotFit) {
    EXPECT_THAT(ask("PUT", "/runners/cup", R"({"locked":true,"seats":[{},{},{}]})"),
                IsResponse(409, "too few"));
    EXPECT_THAT(outcome_of({.room = "cup", .must_exist = true}), HasSubstr("no such room"));
    EXPECT_THAT(ask("PUT", "/runners/cup", R"({"unlisted":true})"), IsResponse(201, "cup"));
}

TEST_F(BackEndApi, ReservesLocksAndCloses) {
    VirtualClient& client = joined({.room = "cup"});
    EXPECT_THAT(ask("POST", "/runners/cup/seats", R"({"seats":[{},{}]})"), IsResponse(409, "too few"));
    EXPECT_THAT(ask("POST", "/runners/cup/seats", R"({"seats":[{"sub":"ann"}]})"), IsResponse(200, "ann"));
    EXPECT_THAT(ask("PATCH", "/runners/cup", R"({"locked":true})"), IsResponse(200, "cup"));
    EXPECT_THAT(outcome_of({.room = "cup"}), HasSubstr("is locked"));
    EXPECT_THAT(ask("DELETE", "/runners/cup", R"({"reason":"time"})"), IsResponse(200, "cup"));
    match.run_for(300ms);
    EXPECT_THAT(client.core().closure(), IsClosure(CloseCode::room_closed, "time"));
    EXPECT_THAT(ask("DELETE", "/runners/cup"), IsResponse(404, "no room"));
}

TEST_F(BackEndApi, ListsUnlistedRoomsToo) {
    ask("PUT", "/runners/a", R"({"unlisted":true,"seats":[{}]})");
    ask("PUT", "/runners/b");
    match.run_for(1s);
    EXPECT_EQ(ask("GET", "", "", "limit=1").body,
              R"({"rooms":[{"game":"runners","name":"a","players":1,"capacity":2,"locked":false,)"
              R"("unlisted":true,"openToQuickJoin":false}]})");
    EXPECT_EQ(field_of(ask("GET", "", "", "after=runners/a"), "name"), "b");
}

TEST_F(BackEndApi, NeedsALiveTokenOfItsRoleAndGame) {
    token = Error{"the token's signature is wrong"};
    EXPECT_THAT(ask("GET", ""), IsResponse(401, "signature"));
    token = VerifiedToken{.role = VerifiedToken::Role::backend, .has_expired = true};
    EXPECT_THAT(ask("GET", ""), IsResponse(401, "expired"));
    token = VerifiedToken{};
    EXPECT_THAT(ask("GET", ""), IsResponse(403, "role"));
    token = VerifiedToken{{{"game", "chess"}}, VerifiedToken::Role::backend};
    EXPECT_THAT(ask("POST", "/runners"), IsResponse(403, "another game"));
    token = VerifiedToken{{{"room", "cup"}}, VerifiedToken::Role::backend};
    EXPECT_THAT(ask("POST", "/runners"), IsResponse(403, "another game or room"));
    EXPECT_EQ(game.world, nullptr);
}

TEST_F(BackEndApi, NamesWhatIsWrongWithARequest) {
    EXPECT_THAT(ask("GET", "/runners/cup"), IsResponse(405, "PUT, PATCH, DELETE"));
    EXPECT_THAT(ask("POST", "/runners/cup/chairs"), IsResponse(404, "no such path"));
    EXPECT_THAT(ask("POST", "/chess"), IsResponse(404, "no game 'chess'"));
    EXPECT_THAT(ask("PUT", "/runners/"), IsResponse(400, "name"));
    EXPECT_THAT(ask("GET", "", "", "limit=0"), IsResponse(400, "limit"));
    for (const auto& [body, cause] :
         std::map<std::string, std::string>{{"{", "not JSON"},
                                            {"[]", "must be an object"},
                                            {R"({"private":true})", "unknown field 'private'"},
                                            {R"({"unlisted":1})", "unlisted must be true or false"},
                                            {R"({"options":{"limit":3}})", "each option must be a string"},
                                            {R"({"options":{"a b":""}})", "bad name"},
                                            {R"({"waitMs":-1})", "waitMs must be a whole number"},
                                            {R"({"seats":[{"expiresInMs":3600001}]})", "at most an hour"},
                                            {R"({"seats":[{"sub":""}]})", "sub must not be empty"},
                                            {R"({"seats":[{"groups":[1]}]})", "each group must be a string"}})
        EXPECT_THAT(ask("POST", "/runners", body), IsResponse(400, cause)) << body;
    std::string seats = "{}";
    for (int i = 0; i < 1024; ++i) seats += ",{}";
    EXPECT_THAT(ask("POST", "/runners", R"({"seats":[)" + seats + "]}"), IsResponse(400, "at most 1024"));
    EXPECT_EQ(game.world, nullptr);
}

}  // namespace
}  // namespace tickwire::testing
