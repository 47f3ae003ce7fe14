#include "tests/integration/native/client/fixture.hpp"
#include "tests/integration/native/relay.hpp"

#include <atomic>
#include <future>

namespace tickwire::track {
namespace {

TEST_F(NativeClient, WatchesAPageOfRoomsAndFindsAnUnlistedOneByItsCode) {
    const std::string url = server.url();
    RoomWatch watch{url, {.game = "track", .limit = 20}};
    Runner creator{url, {.game = "track", .unlisted = true}};
    creator.appear();
    Runner guest{url, {.game = "track", .room = creator.client.room()->name, .must_exist = true}};
    std::vector<RoomListing> page;
    const auto shows = [&](const std::vector<RoomListing>& rooms) {
        guest.draw_until([&] { return (page = watch.poll().value_or(page)) == rooms; });
    };
    {
        Runner player{url, {.game = "track", .room = "oval"}};
        shows({{"track", "oval", 1, 4}});
        EXPECT_TRUE(list_rooms(url, {.after = page.at(0)}).empty());
        EXPECT_TRUE(list_rooms(url, {.filter = {{"mode", "a & b"}}}).empty());
    }
    shows({});

    RoomWatch astray{url + "/wrong"};
    EXPECT_THAT([&] { guest.draw_until([&] { return astray.poll().has_value(); }); },
                ThrowsMessage<std::runtime_error>(HasSubstr("HTTP 404")));
}

TEST_F(NativeClient, FindsAMatchOrCancels) {
    std::stop_source impatience;
    const auto give_up = [&](const QueueProgress& progress) {
        EXPECT_EQ(progress.waiting, 1U);
        impatience.request_stop();
    };
    EXPECT_FALSE(
        find_match(server.url(), {.game = "track", .stop = impatience.get_token(), .on_progress = give_up}));

    const auto find = [&] { return find_match(server.url(), {.game = "track"}).value(); };
    auto other = std::async(std::launch::async, find);
    Runner first{server.url(), find()};
    Runner second{server.url(), other.get()};
    first.appear();
    second.appear();
    EXPECT_EQ(first.client.room()->name, second.client.room()->name);
    EXPECT_THAT([&] { return find_match(server.url(), {.game = "track", .party = {{"friends", 2}}}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("a party's size is at most 1")));
}

TEST_F(NativeClient, ListsRooms) {
    Runner player{server.url(), {.game = "track", .room = "oval"}};
    player.draw_until([&] { return !list_rooms(server.url()).empty(); });

    EXPECT_THAT(list_rooms(server.url(), {.game = "track"}),
                ElementsAre(RoomListing{"track", "oval", 1, 4, false}));
    EXPECT_TRUE(list_rooms(server.url(), {.game = "chess"}).empty());
    EXPECT_THAT([&] { return list_rooms(server.url() + "/wrong"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("HTTP 404")));
    EXPECT_THROW(std::ignore = list_rooms(server.url(), {.game = "no spaces"}), std::invalid_argument);
}

TEST(NativeClientWithAToken, ListsRoomsAndJoins) {
    const std::string secret = "--secret " + std::string(32, 's');
    const TrackServer guarded{secret};
    const std::string token = mint_token(secret + " --sub alice");
    Runner player{guarded.url(), {.game = "track", .token = token}};
    player.appear();
    player.draw_until([&] { return !list_rooms(guarded.url(), {.token = token}).empty(); });

    EXPECT_GT(player.client.stats().bytes_received, player.client.stats().snapshots);
    EXPECT_THAT([&] { return list_rooms(guarded.url()); },
                ThrowsMessage<std::runtime_error>(HasSubstr("HTTP 401, Unauthorized: ")));
    EXPECT_THROW(std::ignore = list_rooms(guarded.url(), {.token = token + '\n'}), std::invalid_argument);
}

TEST(NativeClientWithAToken, KeepsItsPlaceInAQueueThroughACutWithAFreshToken) {
    const std::string secret = "--secret " + std::string(32, 's');
    const TrackServer guarded{secret};
    std::optional<test::Relay> relay{guarded.port()};
    const std::uint16_t port = relay->port();
    std::atomic<int> calls = 0;
    const auto source = [&, token = mint_token(secret + " --sub alice")] {
        if (++calls == 2) throw std::runtime_error("offline");
        return token;
    };
    std::future<std::optional<ClientOptions>> rival;
    Duration waited{};
    const auto on_progress = [&](const QueueProgress& progress) {
        EXPECT_GE(progress.waited, std::exchange(waited, progress.waited));
        if (calls == 1 && waited >= 1s) relay.emplace(guarded.port(), port);
        if (calls == 1 || rival.valid()) return;
        const FindMatchOptions bob{.game = "track", .token = mint_token(secret + " --sub bob")};
        rival = std::async(std::launch::async, find_match, guarded.url(), bob);
    };

    const ClientOptions seat =
        find_match(url_of(port), {.game = "track", .token_source = source, .on_progress = on_progress})
            .value();

    EXPECT_EQ(calls, 3);
    EXPECT_EQ(rival.get().value().room, seat.room);
    EXPECT_TRUE((Client{guarded.url(), seat}.wait_until_joined()));
}

TEST_F(NativeClient, FindsNoMatchWhereThereIsNoQueue) {
    const std::string url = server.url();
    const auto fails_for = [](const char* cause) {
        return ThrowsMessage<std::runtime_error>(HasSubstr(cause));
    };

    EXPECT_THAT([&] { return find_match(url, {.game = "auction"}); }, fails_for("has no queue"));
    EXPECT_THAT([&] { return find_match(url + "/wrong", {.game = "track"}); }, fails_for("HTTP 404"));
    server.stop();
    EXPECT_THAT([&] { return find_match(url, {.game = "track"}); }, fails_for("cannot find a match"));
}

}  // namespace
}  // namespace tickwire::track
