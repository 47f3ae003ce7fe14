#include "tests/integration/native/client/fixture.hpp"

#include <map>

namespace tickwire::track {
namespace {

TEST_F(NativeClient, CallsListenersWithNoFrameLoop) {
    Client client{server.url(), {.game = "track"}};
    double furthest = 0;
    const Listeners listeners{
        .add = [&](const Entity& /*entity*/) { EXPECT_FALSE(client.send(Record{shove})); },
        .change =
            [&](const Entity& entity, const Listeners::Changed& changed) {
                if (changed.contains("distance")) furthest = entity.get(distance);
            },
    };
    while (furthest == 0) ASSERT_TRUE(client.dispatch(listeners));
    EXPECT_EQ(furthest, 1);
}

TEST_F(NativeClient, CallsTheListenersOfTheManual) {
    Client client{server.url(), {.game = "track"}};
    std::map<EntityId, int> table;
    const Listeners listeners{
        .add = [&](const Entity& entity) { table[entity.id()] = entity.get(jumps); },
        .change =
            [&](const Entity& entity, const Listeners::Changed& changed) {
                if (changed.contains("jumps")) table[entity.id()] = entity.get(jumps);
            },
        .remove = [&](const Entity& entity, bool /*is_destroyed*/) { table.erase(entity.id()); },
    };
    while (table.empty() && client.dispatch(listeners)) {
    }
    EXPECT_TRUE(table.contains(client.avatar()));
}

TEST_F(NativeClient, LetsListenersCallTheClientAndThrow) {
    Client client{server.url(), {.game = "track", .reconnect_for = 0s}};
    bool has_echo = false;
    std::vector<int> beats;
    const Listeners listeners{.add =
                                  [&](const Entity&) {
                                      EXPECT_FALSE(client.send(Record{echo}));
                                      throw std::runtime_error("clumsy");
                                  },
                              .event =
                                  [&](const Record& event) {
                                      has_echo |= event.is(echo);
                                      if (event.is(beat)) beats.push_back(event.get(number));
                                  }};
    const auto dispatch_until_echo = [&] {
        while (!has_echo) ASSERT_TRUE(client.dispatch(listeners));
    };
    EXPECT_THAT(dispatch_until_echo, ThrowsMessage<std::runtime_error>("clumsy"));
    dispatch_until_echo();

    server.stop();
    while (client.dispatch(listeners, Duration::max())) {
    }
    EXPECT_EQ(client.state(), ConnectionState::closed);
    ASSERT_FALSE(beats.empty());
    EXPECT_EQ(beats.back() - beats.front() + 1, beats.size());
}

}  // namespace
}  // namespace tickwire::track
