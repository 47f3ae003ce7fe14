// What travels follows what has changed.

#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

class Changes : public MatchTest {
protected:
    /// The bytes that rooms publish while the match runs for a second.
    std::size_t bus_bytes() {
        std::size_t bytes = 0;
        match.bus().loses = [&](std::string_view subject, const std::string& payload) {
            bytes += subject.starts_with("tickwire.from") ? payload.size() : 0;
            return false;
        };
        match.run_for(1s);
        match.bus().loses = {};
        return bytes;
    }

    std::uint64_t client_bytes(VirtualClient& client) {
        const std::uint64_t before = client.core().stats().bytes_received;
        match.run_for(1s);
        return client.core().stats().bytes_received - before;
    }
};

TEST_F(Changes, EveryWayOfWritingToAnEntityCounts) {
    VirtualClient& client = joined({.spectator = true});
    Entity& entity = game.world->spawn(runner);
    const auto drawn = [&] {
        match.run_for(1s);
        return *client.scene().find(entity.id());
    };
    Entity& other = game.world->spawn(runner);
    Entity copy = drawn();

    copy.set(health, 1);
    EXPECT_EQ(drawn().get(health), 0) << "a copy is not the entity";
    entity = copy;
    EXPECT_EQ(drawn().get(health), 1);
    entity.teleport();
    EXPECT_EQ(drawn().teleports(), 1U);
    other.set(health, 2);
    std::swap<Record>(entity, other);
    EXPECT_EQ(drawn().get(health), 2);

    const std::span<double> numbers = entity.numbers();
    const std::span<Blob> blobs = entity.blobs();
    std::ignore = drawn();
    numbers[runner.find("health")->offset] = 3;
    blobs[runner.find("items")->offset] = std::vector<std::string>{"kept"};
    EXPECT_EQ(drawn().get(health), 3);
    EXPECT_THAT(drawn().get(items), ElementsAre("kept"));
}

TEST_F(Changes, AStalledClientOfALargeWorldIsSentDeltasWhileTheyCostLessThanAKeyframe) {
    joined({.spectator = true});
    for (int i = 0; i < 2000; ++i) game.world->spawn(runner).set(position, {i * 7.3, i * -3.1});
    spawn_jogger();
    VirtualClient& client = joined({.spectator = true});
    const std::uint64_t keyframe = client.core().stats().bytes_received;

    client.socket().downlink.stall(3s);
    match.run_for(4s);
    EXPECT_EQ(client.core().stats().snapshots_skipped, 0U);
    EXPECT_LT(client.core().stats().bytes_received, keyframe * 3 / 2);

    for (auto& [id, entity] : game.world->entities())
        game.world->at(id).set(health, static_cast<int>(id * id % 9973) << 12);
    client.socket().is_full = true;
    match.run_for(1s);
    client.socket().is_full = false;
    match.run_for(1s);
    EXPECT_GT(client.core().stats().snapshots_skipped, 10U) << "the overdraft is bounded";
}

TEST_F(Changes, StillEntitiesAddNothingToTheBus) {
    VirtualClient& client = joined({.spectator = true});
    spawn_jogger();
    match.run_for(3s);
    const std::size_t alone = bus_bytes();
    for (int i = 0; i < 2000; ++i) game.world->spawn(runner).set(items, {"pebble"});
    match.run_for(500ms);
    EXPECT_NEAR(bus_bytes(), alone, 40);
    EXPECT_EQ(client.scene().entities.size(), 2001U);
}

TEST_F(Changes, AStillOwnerOnlyValueCostsNextToNothingWhileItsOwnerMoves) {
    VirtualClient& client = joined();
    client.hold(move, {1, 0});
    match.run_for(3s);
    const std::uint64_t without = client_bytes(client);
    game.world->at(client.core().avatar()).set(secret, std::string(400, 's'));
    match.run_for(1s);
    EXPECT_NEAR(client_bytes(client), without, 20);
    EXPECT_EQ(client.avatar().get(secret).size(), 400U);
}

TEST_F(Changes, OneItemOfALongListCostsAFewBytes) {
    VirtualClient& client = joined({.spectator = true});
    Entity& chest = game.world->spawn(runner);
    std::vector<std::string> list(200, "a sword of some length");
    const auto bytes_of_setting = [&](const auto& field, const auto& value) {
        match.run_for(1s);
        chest.set(field, value);
        return client_bytes(client);
    };
    ASSERT_GT(bytes_of_setting(items, list), 4000U);
    list[120] = "a sword of same length";
    const std::uint64_t for_an_item = bytes_of_setting(items, list);
    EXPECT_LE(for_an_item, bytes_of_setting(health, 1) + 10);
    EXPECT_EQ(client.scene().find(chest.id())->get(items), list);
}

TEST_F(Changes, ALostPublicationIsMadeUpForByAWholeOne) {
    VirtualClient& client = joined({.spectator = true});
    const EntityId doomed = game.world->spawn(runner).id();
    Entity& kept = game.world->spawn(runner);
    kept.set(items, {"old"});
    match.run_for(1s);

    match.lose_next_publication();
    game.world->despawn(doomed);
    kept.set(items, {});
    match.run_for(1s);
    ASSERT_EQ(client.scene().entities.size(), 1U);
    EXPECT_THAT(client.scene().entities[0].get(items), ElementsAre());
    EXPECT_EQ(client.core().stats().keyframes_requested, 0U);
}

TEST_F(Changes, ACallThatWouldPassALimitThrowsAndTheRoomGoesOn) {
    VirtualClient& client = joined({.spectator = true});
    for (std::size_t i = 0; i < limits::event_backlog; ++i) game.world->broadcast(note_of(1));
    EXPECT_THAT([&] { game.world->broadcast(note_of(1)); },
                ::testing::ThrowsMessage<std::logic_error>(HasSubstr("at most 4096 events")));

    const std::vector<std::string> large(limits::list_items, std::string(limits::string_bytes, 'x'));
    for (int i = 0; i < 3; ++i) game.world->spawn(runner).set(items, large);
    EXPECT_THAT([&] { game.world->spawn(runner).set(items, large); },
                ::testing::ThrowsMessage<std::logic_error>(HasSubstr("past 4194304 bytes")));
    match.run_for(1s);
    EXPECT_EQ(client.core().state(), ConnectionState::joined);
    EXPECT_EQ(client.scene().entities.size(), 4U);
}

}  // namespace
}  // namespace tickwire::testing
