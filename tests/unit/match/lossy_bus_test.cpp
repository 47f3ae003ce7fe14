#include "tests/unit/match/fixture.hpp"
#include "tests/unit/match/heard.hpp"

namespace tickwire::testing {
namespace {

/// Three simulations and three gateways, on a bus far worse than any real one. The parameter is the seed.
class LossyBus : public ::testing::TestWithParam<std::uint32_t> {
protected:
    void SetUp() override {
        for (int i = 0; i < 2; ++i) {
            match.add_simulation();
            match.add_gateway();
        }
        match.run_for(3s);
        match.bus().faults = {.loss = 0.1, .repeats = 0.1, .delay = 30ms};
    }

    std::vector<VirtualClient*> join(std::size_t count) {
        std::vector<VirtualClient*> clients(count);
        for (auto& client : clients) client = &match.join({.room = "one"});
        match.run_for(6s);
        return clients;
    }

    std::size_t rooms() {
        return match.simulation(0).stats().rooms + match.simulation(1).stats().rooms +
               match.simulation(2).stats().rooms;
    }

    Runners game;
    Match match{game.definition(), {.seed = GetParam()}};
};

TEST_P(LossyBus, GivesARoomOneOwnerAndEachPlayerOneSeatUntilItLeaves) {
    const std::size_t subscriptions = match.bus().subscription_count();
    const auto clients = join(9);
    EXPECT_EQ(rooms(), 1U);
    EXPECT_EQ(game.calls.size(), 9U);
    EXPECT_EQ(match.bus().subscription_count(), subscriptions + 4);
    for (VirtualClient* client : clients) EXPECT_EQ(client->scene().entities.size(), 9U);

    for (VirtualClient* client : clients) client->core().leave();
    match.run_for(8s);
    EXPECT_EQ(game.calls.size(), 18U);
    EXPECT_EQ(rooms(), 0U);
    EXPECT_EQ(match.bus().subscription_count(), subscriptions);
}

TEST_P(LossyBus, DeliversEveryEventAndPressOnceAndInOrder) {
    VirtualClient& client = *join(3).back();
    Heard heard{client};
    int shots = 0;
    game.on_fire = [&](Player&) { game.world->broadcast(note_of(++shots)); };
    for (int i = 1; i <= 100; ++i) {
        ASSERT_FALSE(client.core().send(note_of(i)));
        ASSERT_FALSE(client.core().press("fire"));
        match.run_for(100ms);
    }
    match.run_for(3s);

    EXPECT_EQ(game.notes, one_to(100));
    EXPECT_EQ(heard.notes, one_to(100));
    EXPECT_EQ(heard.losses, 0);
    EXPECT_EQ(client.attempts(), 1U);
}

TEST_P(LossyBus, TellsEveryoneWhenTheGameClosesItsRoom) {
    const auto clients = join(6);
    game.world->close("game over");
    match.run_for(5s);
    for (VirtualClient* client : clients)
        EXPECT_THAT(client->core().closure(), IsClosure(CloseCode::room_closed, "game over"));
    EXPECT_EQ(rooms(), 0U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, LossyBus, ::testing::Range(1U, 6U));

}  // namespace
}  // namespace tickwire::testing
