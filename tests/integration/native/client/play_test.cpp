#include "tests/integration/native/client/fixture.hpp"

namespace tickwire::track {
namespace {

TEST_F(NativeClient, SpawnsMovesAndDespawnsInTheGameFree) {
    Runner watcher{server.url(), {.game = "free", .spectator = true}};
    Client client{server.url(), {.game = "free", .room = "free"}};
    ASSERT_TRUE(client.wait_until_joined());

    constexpr Field<Vec2> place{"position"};
    Record cursor{Kind{"cursor", {place}}};
    cursor.set(place, {3, 4});
    OwnedEntity me = client.spawn(cursor, {.threshold = 0.1});
    if (const auto error = me.set(place, {5, 4})) throw std::runtime_error(error->message);

    watcher.draw_until([&] {
        const Entity* seen = watcher.client.sample().find(me.id());
        return !client.sample().entities.empty() && seen != nullptr && seen->get(place) == Vec2{5, 4};
    });
    EXPECT_EQ(me.values().get(place), (Vec2{5, 4}));
    EXPECT_THAT(me.set(Field<Vec3>{"position"}, {}).value().message, HasSubstr("has another type"));
    EXPECT_THAT(me.set(Field<int>{"owner"}, 9).value().message, HasSubstr("the server's to set"));
    EXPECT_THAT(me.teleport(Field<int>{"owner"}, 9).value().message, HasSubstr("the server's to set"));

    me.despawn();
    watcher.draw_until([&] { return watcher.client.sample().entities.empty(); });
    EXPECT_THAT(me.set(place, {}).value().message, HasSubstr("despawned"));

    me = client.spawn(cursor);
    client = Client{server.url(), {.game = "free"}};
    EXPECT_THAT(me.set(place, {}).value().message, HasSubstr("despawned"));

    Runner stranger{server.url()};
    stranger.appear();
    EXPECT_THAT([&] { return stranger.client.spawn(cursor); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("only the game 'free'")));
}

TEST_F(NativeClient, SteersPressesOnceAndExchangesEvents) {
    Runner player{server.url()};
    player.appear();

    EXPECT_FALSE(player.client.press("jump"));
    EXPECT_TRUE(player.client.press("speed"));
    player.hold_speed(10);
    player.send_echo(7);
    player.draw_until([&] { return player.avatar.get(distance) > 5 && !player.echoes.empty(); });

    EXPECT_EQ(player.avatar.get(jumps), 1);
    EXPECT_THAT(player.echoes, ElementsAre(7));
}

}  // namespace
}  // namespace tickwire::track
