#include "tests/integration/native/client/fixture.hpp"
#include "tests/support/yard.hpp"

#include <tickwire/predict.hpp>

namespace tickwire::track {
namespace {

TEST_F(NativeClient, DrawsAMoveThatTheServerHasNotHeardOf) {
    Runner player{server.url()};
    player.predict();
    player.appear();

    ASSERT_FALSE(player.client.set_network({.latency = 5s}));
    const TimePoint start = Client::now();
    player.hold_speed(10);
    player.draw_until([&] { return player.avatar.get(distance) > 0; });

    EXPECT_LT(Client::now() - start, 10s) << "the round trip";
}

TEST_F(NativeClient, CountsOnePushByTheServerAsOneCorrection) {
    Runner player{server.url(), {.game = "track", .network = {.latency = 75ms, .jitter = 30ms}}};
    player.predict();
    player.appear();

    EXPECT_FALSE(player.client.send(Record{shove}));
    player.draw_until([&] { return player.avatar.get(distance) == 1; });

    EXPECT_EQ(player.client.stats().corrections, 1U);
}

TEST_F(NativeClient, OutlivesAStepThatThrowsBecauseItCallsTheClient) {
    Runner player{server.url()};
    player.appear();

    player.client.set_prediction({.step = [&](auto&&...) { std::ignore = player.client.state(); }});
    EXPECT_THAT([&] { player.draw_until([] { return false; }); },
                ThrowsMessage<std::logic_error>(HasSubstr("must not call the client")));

    player.client.set_prediction({});
    player.hold_speed(10);
    player.draw_until([&] { return player.avatar.get(distance) > 1; });
    EXPECT_TRUE(player.has_unbroken_beats());
}

TEST_F(NativeClient, PredictsTheWorldWithTheServersGameAndPassesOnWhatThatThrows) {
    using testing::yard::Yard;
    struct Faulty : Yard {
        using Yard::Yard;
        void tick() override { throw std::runtime_error("out of order"); }
    };
    Client client{server.url(), {.game = "yard", .network = {.latency = 100ms}}};
    client.set_prediction(predict<Yard>());
    const auto draw_until = [&](const auto& condition) {
        for (const TimePoint limit = Client::now() + 30s; !condition(client.sample());) {
            ASSERT_LT(Client::now(), limit);
            client.dispatch({}, 5ms);
        }
    };
    draw_until([](const Scene& scene) { return scene.time.frame > 60; });

    ASSERT_FALSE(client.press("kick"));
    draw_until([](const Scene& scene) { return !scene.events.empty(); });
    EXPECT_EQ(client.sample().room.get(testing::yard::kicks), 0)
        << "the kick showed only with the server's word";

    client.set_prediction(predict<Faulty>());
    EXPECT_THAT([&] { draw_until([](const Scene&) { return false; }); },
                ThrowsMessage<std::runtime_error>(HasSubstr("out of order")));
}

}  // namespace
}  // namespace tickwire::track
