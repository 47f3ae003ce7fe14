#include "tests/integration/native/client/fixture.hpp"
#include "tests/integration/native/relay.hpp"

#include <atomic>

namespace tickwire::track {
namespace {

TEST_F(NativeClient, HandsItsSeatToALaterClient) {
    std::optional<Runner> first{std::in_place, server.url()};
    first->appear();
    first->send_echo(1);
    first->draw_until([&] { return !first->echoes.empty(); });
    const EntityId avatar = first->avatar.id();
    const PlayerId player = first->client.room()->player;
    const std::string seat = first->client.seat();
    first->client.suspend();
    first.reset();

    Runner second{server.url(), {.game = "track", .seat = seat}};
    second.appear();
    EXPECT_EQ(second.avatar.id(), avatar);
    EXPECT_EQ(second.client.room()->player, player);
    EXPECT_EQ(second.client.seat(), seat);
    second.send_echo(2);
    second.draw_until([&] { return !second.echoes.empty(); });
    EXPECT_THAT(second.echoes, ElementsAre(2));
}

TEST_F(NativeClient, HasItsAvatarOnceJoinedAndTellsThatItsLastEventsWereHandled) {
    Runner runner{server.url()};
    ASSERT_TRUE(runner.client.wait_until_joined());
    EXPECT_NE(runner.client.sample().find(runner.client.avatar()), nullptr);
    for (int i = 0; i < 50; ++i) runner.send_echo(i);
    EXPECT_TRUE(runner.client.leave().get());

    Client cancelled{server.url(), {.game = "track", .network = {.latency = std::chrono::seconds{5}}}};
    EXPECT_TRUE(cancelled.leave().get());
    EXPECT_FALSE(cancelled.wait_until_joined());
}

TEST_F(NativeClient, ResumesAfterACutWithItsEntityAndEveryEventOnce) {
    std::optional<test::Relay> relay{server.port()};
    const std::uint16_t port = relay->port();
    Runner player{url_of(port)};
    player.appear();
    const EntityId entity = player.client.avatar();

    player.send_echo(1);
    relay.reset();
    player.draw_until([&] { return player.client.state() == ConnectionState::reconnecting; });
    player.send_echo(2);
    player.draw_until([end = Client::now() + 3s] { return Client::now() >= end; });
    relay.emplace(server.port(), port);
    player.draw_until([&] { return player.client.state() == ConnectionState::joined; });
    player.send_echo(3);
    player.draw_until([&] { return player.echoes.size() >= 3 && player.beats.size() > 180; });

    EXPECT_EQ(player.client.avatar(), entity);
    EXPECT_EQ(player.client.stats().resumes, 1);
    EXPECT_THAT(player.echoes, ElementsAre(1, 2, 3));
    EXPECT_TRUE(player.has_unbroken_beats());
}

TEST(NativeClientWithAToken, AsksItsSourceForEachConnectionAndOutlivesAFailure) {
    const std::string secret = "--secret " + std::string(32, 's');
    const TrackServer guarded{secret};
    std::optional<test::Relay> relay{guarded.port()};
    const std::uint16_t port = relay->port();
    std::atomic<int> calls = 0;
    const auto source = [&, token = mint_token(secret + " --sub alice")] {
        if (++calls == 2) throw std::runtime_error("offline");
        return token;
    };
    Runner player{url_of(port), {.game = "track", .token_source = source}};
    player.appear();
    relay.emplace(guarded.port(), port);
    player.draw_until([&] { return player.client.stats().resumes == 1; });
    EXPECT_EQ(calls, 3);
}

TEST_F(NativeClient, IsRefusedAfterBackgroundWork) {
    const Client client{server.url(),
                        {.game = "track", .join_options = {{"name", "banned"}, {"lookup_ms", "100"}}}};

    EXPECT_FALSE(client.wait_until_joined());
    EXPECT_EQ(client.closure(), (Closure{CloseCode::refused, "you are banned"}));
}

TEST(LimitedNativeClient, ReportsAFloodAndDoesNotComeBack) {
    const TrackServer server{"--max-message-rate 5 --max-burst 1"};
    Runner player{server.url()};

    player.draw_until([&] { return player.client.state() == ConnectionState::closed; });

    EXPECT_EQ(player.client.closure(),
              (Closure{CloseCode::flooding, "the client sent more than 5 messages a second"}));
    EXPECT_EQ(player.client.stats().resumes, 0);
}

TEST(LimitedNativeClient, ReportsItsAddressLimit) {
    const TrackServer server{"--max-connections-per-address 1"};
    const Client first{server.url(), {.game = "track"}};
    ASSERT_TRUE(first.wait_until_joined());

    const Client second{server.url(), {.game = "track"}};

    EXPECT_FALSE(second.wait_until_joined());
    EXPECT_EQ(second.closure(),
              (Closure{CloseCode::address_limit, "127.0.0.1 may have at most 1 connections"}));
}

TEST_F(NativeClient, EndlessBackgroundWorkHoldsUpNeitherTheRoomNorAStop) {
    Runner stuck{server.url(), {.game = "track", .room = "oval", .join_options = {{"lookup_ms", "3600000"}}}};
    stuck.draw_until([&] { return !list_rooms(server.url()).empty(); });

    Runner player{server.url(), {.game = "track", .room = "oval"}};
    player.draw_until([&] { return player.beats.size() > 10; });

    EXPECT_FALSE(stuck.client.room().has_value());
    EXPECT_EQ(server.stop(), 0);
}

}  // namespace
}  // namespace tickwire::track
