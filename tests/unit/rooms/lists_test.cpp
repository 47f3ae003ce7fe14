// Queries, pages, and the sockets that follow them.

#include "services/gateway/lists/list_watchers.hpp"
#include "tests/support/fed_catalog.hpp"
#include "tests/unit/match/fixture.hpp"

#include <boost/json/parse.hpp>

namespace tickwire::testing {
namespace {

using ::testing::IsEmpty;
using Page = std::map<std::string, std::size_t>;

/// Keeps the page, as a client does.
struct PageReader final : Peer {
    void send(std::span<const std::string_view> parts) override {
        const boost::json::object update = boost::json::parse(messages.emplace_back(parts[0])).as_object();
        if (update.contains("gone")) {
            for (const auto& address : update.at("gone").as_array())
                EXPECT_EQ(page.erase(std::string{address.as_string()}), 1U);
        } else {
            page.clear();
        }
        for (const auto& room : update.at("rooms").as_array()) {
            page[std::string{room.at("game").as_string()} + "/" + std::string{room.at("name").as_string()}] =
                room.at("players").to_number<std::size_t>();
        }
    }
    [[nodiscard]] bool is_backed_up() const override { return is_full; }
    void close(const Closure& reason) override { closure = reason; }

    std::vector<std::string> messages;
    Page page;
    bool is_full = false;
    Closure closure;
    ConnectionId id = 0;
};

/// A token is the name of the game that it opens.
TokenResult verify_game_token(std::string_view token) {
    if (token.empty()) return Error{"a token is needed"};
    return VerifiedToken{.claims = {{"game", std::string{token}}}};
}

class Lists : public ::testing::Test {
protected:
    Page found(std::string_view text) {
        Page page;
        for (const RoomListing* room :
             find_rooms(rooms.catalog, std::get<ListRequest>(parse_list_request(text)).query))
            page[room->game + "/" + room->name] = room->players;
        return page;
    }

    PageReader& watch(std::string_view query) { return watch(query, watchers); }
    PageReader& watch(std::string_view query, ListWatchers& at) {
        PageReader& reader = readers.emplace_back();
        reader.id = at.handle_open(reader, now);
        at.handle_message(reader.id, query, now);
        at.advance(now);
        return reader;
    }

    TimePoint now;
    FedCatalog rooms;
    std::deque<PageReader> readers;
    ListWatchers watchers{rooms.catalog, {}};
};

TEST_F(Lists, AreFilteredAndPaged) {
    rooms.put({"chess", "z", 1, 2, false, {{"mode", "a duel+"}}});
    rooms.put({"go", "a", 2, 2, false, {{"mode", "a duel+"}, {"map", "ice"}}});
    rooms.put({"go", "b", 3, 4});
    rooms.put({"go", "c", 4, 4, false, {{"mode", "a duel+"}}});
    rooms.put({"go", "hidden", 1, 2, false, {{"mode", "a duel+"}}}, true);

    EXPECT_EQ(found("game=go&filter.mode=a+duel%2B"), (Page{{"go/a", 2}, {"go/c", 4}}));
    EXPECT_EQ(found("filter.mode=a%20duel%2B&filter.map="), (Page{{"chess/z", 1}, {"go/c", 4}}));
    EXPECT_EQ(found("limit=2"), (Page{{"chess/z", 1}, {"go/a", 2}}));
    EXPECT_EQ(found("limit=2&after=go/a"), (Page{{"go/b", 3}, {"go/c", 4}}));
    EXPECT_EQ(found("game=go&after=go/bb"), (Page{{"go/c", 4}}));
    EXPECT_THAT(found("game=chess&after=go/a"), IsEmpty());
}

TEST_F(Lists, RefuseABadQueryWithItsCause) {
    const auto refusal = [&](const std::string& query) { return watch(query).closure; };
    constexpr CloseCode malformed = CloseCode::malformed_message;
    for (const char* limit : {"0", "501", "-1", "", "1x", "99999999999999999999999"})
        EXPECT_THAT(refusal(std::string{"limit="} + limit), IsClosure(malformed, "from 1 to 500"));
    EXPECT_THAT(refusal("after=a"), IsClosure(malformed, "GAME/ROOM"));
    EXPECT_THAT(refusal("game=%zz"), IsClosure(malformed, "malformed"));
    EXPECT_THAT(refusal("filter.a=" + std::string(1024, 'x')), IsClosure(malformed, "1024 bytes, not 1025"));
}

TEST_F(Lists, FollowAnyChangesToThePageThatASearchGives) {
    const std::vector<std::string> queries{
        "limit=1", "limit=5&game=go", "limit=4&filter.mode=1&after=chess/r3", "limit=500", "limit=5&game=go"};
    for (const std::string& query : queries) watch(query);
    std::minstd_rand random{1};
    for (int step = 0; step < 3000; ++step) {
        const RoomAddress address{random() % 2 == 0 ? "chess" : "go", "r" + std::to_string(random() % 12)};
        if (random() % 2 == 0) {
            rooms.close(address);
        } else {
            rooms.put({address.game,
                       address.room,
                       random() % 3,
                       2,
                       false,
                       {{"mode", std::to_string(random() % 2)}}},
                      random() % 5 == 0);
        }
        if (random() % 4 != 0) continue;
        readers.back().is_full = random() % 3 == 0;
        watchers.advance(now);
        for (std::size_t i = 0; i < queries.size(); ++i) {
            if (readers[i].is_full) continue;
            ASSERT_EQ(readers[i].page, found(queries[i])) << queries[i] << " at step " << step;
        }
    }
}

TEST_F(Lists, SendOnlyWhatChangesOnThePage) {
    for (int i = 0; i < 10'000; ++i) rooms.put({"go", std::to_string(10'000 + i), 1, 2});
    PageReader& reader = watch("game=go");
    ASSERT_EQ(reader.page.size(), ListWatchers::default_limit);
    reader.messages.clear();

    rooms.put({"go", "15000", 2, 2});
    rooms.put({"go", "0secret", 1, 2}, true);
    watchers.advance(now);
    rooms.close({"go", "0secret"});
    rooms.close({"go", "10003"});
    watchers.advance(now);
    watchers.advance(now + ListWatchers::keepalive_interval);

    EXPECT_THAT(
        reader.messages,
        ElementsAre(R"({"rooms":[{"game":"go","name":"10100","players":1,"capacity":2,"locked":false}],)"
                    R"("gone":["go/10003"]})",
                    R"({"rooms":[],"gone":[]})"));
}

TEST_F(Lists, ShowOnlyWhatATokenOpens) {
    ListWatchers guarded{rooms.catalog, verify_game_token};
    rooms.put({"chess", "a", 1, 2});
    rooms.put({"go", "b", 2, 2});

    EXPECT_THAT(watch("", guarded).closure, IsClosure(CloseCode::unauthorized, "a token is needed"));
    EXPECT_EQ(watch("token=go", guarded).page, (Page{{"go/b", 2}}));
    const PageReader& stranger = watch("token=go&game=chess", guarded);
    rooms.put({"chess", "b", 1, 2});
    guarded.advance(now);
    EXPECT_THAT(stranger.messages, ElementsAre(R"({"rooms":[]})"));
}

TEST_F(Lists, WaitForTheKeyOfAToken) {
    KeyStatus key = KeyStatus::pending;
    ListWatchers guarded{rooms.catalog, verify_game_token, [&](std::string_view, TimePoint) { return key; }};
    const PageReader& early = watch("token=go", guarded);
    EXPECT_THAT(early.messages, IsEmpty());
    key = KeyStatus::settled;
    guarded.advance(now);
    EXPECT_EQ(early.messages.size(), 1U);
    key = KeyStatus::unavailable;
    EXPECT_EQ(watch("token=go", guarded).closure.code, CloseCode::unavailable);
}

TEST_F(Lists, BoundTheDifferentQueriesButNotTheirWatchers) {
    for (std::size_t i = 0; i < ListWatchers::max_queries; ++i) {
        PageReader& reader = readers.emplace_back();
        watchers.handle_message(reader.id = watchers.handle_open(reader, now), "game=g" + std::to_string(i),
                                now);
    }
    EXPECT_THAT(watch("game=more").closure, IsClosure(CloseCode::unavailable, "too many different lists"));
    EXPECT_EQ(watch("game=g1").messages.size(), 1U);
    watchers.handle_close(readers.front().id, CloseCode::normal, now);
    EXPECT_EQ(watch("game=more").messages.size(), 1U);
}

TEST_F(Lists, TakeExactlyOneQuery) {
    PageReader& talkative = watch("");
    watchers.handle_message(talkative.id, "", now);
    PageReader silent;
    std::ignore = watchers.handle_open(silent, now);
    watchers.advance(now + ListWatchers::query_timeout);

    EXPECT_EQ(talkative.closure.code, CloseCode::out_of_turn);
    EXPECT_EQ(silent.closure.code, CloseCode::timed_out);
}

}  // namespace
}  // namespace tickwire::testing
