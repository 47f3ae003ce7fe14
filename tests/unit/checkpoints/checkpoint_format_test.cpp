// Which version a checkpoint gets, and that version 2 stays readable.

#include "services/simulation/checkpoint/seal.hpp"
#include "services/simulation/checkpoint/table_coding.hpp"
#include "tests/support/caravan.hpp"
#include "tests/unit/match/desk.hpp"

#include <fstream>
#include <iterator>

namespace tickwire::testing::format {
namespace {

using ::testing::Pair;

constexpr Field<std::uint64_t> seed{"seed"};

v1::Lease stored_lease(Match& match, const std::string& key) {
    return parse<v1::Lease>(match.store().entries.at({.name = key}).value).value();
}

/// The version that a room of runners is handed over in, after the change.
std::uint32_t version_after(const std::function<void(Runners&, Player&)>& change) {
    Runners game{.saves = true};
    game.on_join = [&](Player& player) { change(game, player); };
    Match match{game.definition()};
    match.join();
    match.run_for(200ms);
    match.drain_simulation(0);
    match.run_for(200ms);
    return sealed_version(stored_lease(match, "runners.runners").checkpoint());
}

std::uint32_t version_with_entities_of(const Kind& kind) {
    v1::Checkpoint checkpoint;
    *checkpoint.add_entities() = table_of(kind);
    return sealed_version(seal(checkpoint));
}

TEST(CheckpointVersion, Is1WhileNothingNewIsUsed) {
    EXPECT_EQ(version_after([](Runners& game, Player& player) {
                  game.world->at(player.avatar).set(secret, "ace");
                  game.world->set_always_visible(player.avatar, true);
                  game.world->send(player.id, note_of(1));
                  game.world->set_timer("cancelled", 1h);
                  game.world->cancel_timer("cancelled");
              }),
              1U);
    EXPECT_EQ(version_with_entities_of({"tile", {position}, Audience::everyone}), 1U);
}

TEST(CheckpointVersion, Is2ForWhateverVersion1WouldLose) {
    EXPECT_EQ(version_after([](Runners& game, Player&) { game.world->set_timer("turn", 1h); }), 2U);
    EXPECT_EQ(version_after([](Runners& game, Player&) { game.world->set_metadata({{"a", "b"}}); }), 2U);
    EXPECT_EQ(version_after([](Runners&, Player& player) { player.groups = {"red"}; }), 2U);
    EXPECT_EQ(
        version_after([](Runners& game, Player& player) { game.world->set_group(player.avatar, "red"); }),
        2U);
    EXPECT_EQ(version_after([](Runners& game, Player&) { game.world->send_to_group("red", note_of(1)); }),
              2U);
    EXPECT_EQ(version_after([](Runners& game, Player&) { game.memory = caravan::loaded(1); }), 2U);
    EXPECT_EQ(
        version_after([](Runners& game, Player&) { game.memory.emplace(Kind{seed}).set(seed, UINT64_MAX); }),
        2U);

    EXPECT_EQ(version_with_entities_of(caravan::trader()), 2U);
    EXPECT_EQ(version_with_entities_of({"trap", {position}, Audience::group}), 2U);
    EXPECT_EQ(
        version_with_entities_of({"book", {{.name = "text", .type = Type::string, .max_length = 9000}}}), 2U);
}

class UnansweredRequest : public DeskTest {};

TEST_F(UnansweredRequest, TakesVersion2UntilItIsAnswered) {
    make_request(match, client, 1);
    match.run_for(1200ms);
    EXPECT_EQ(sealed_version(stored_lease(match, "desk.desk").checkpoint()), 2U);
    desk.requests.at(0).fail("no");
    match.run_for(2200ms);
    EXPECT_EQ(sealed_version(stored_lease(match, "desk.desk").checkpoint()), 1U);
}

/// What a room was restored with.
struct Restored {
    World* world = nullptr;
    Record memory;
    std::vector<std::string> groups;
    std::vector<std::pair<std::string, Record>> timers;
};

class Bazaar final : public Game {
public:
    Bazaar(World& world, Restored& restored) : restored_(restored) { restored.world = &world; }

    void restore(const Record& saved, std::span<Player* const> players) override {
        restored_.memory = saved;
        restored_.groups = players.front()->groups;
    }

    void handle_timer(const std::string& name, const Record& data) override {
        restored_.timers.emplace_back(name, data);
    }

private:
    Restored& restored_;
};

/// A lease as version 2 wrote it. It is never written again: every release must open these very bytes.
class Version2 : public ::testing::Test {
protected:
    static std::string stored() {
        std::ifstream file{STORED_FOLDER "/room-v2.bin", std::ios::binary};
        return {std::istreambuf_iterator{file}, {}};
    }

    void put(const std::string& key, std::string value) {
        match.store().entries[{.name = key}] = {++match.store().last_revision, std::move(value)};
    }

    void expect_opens_whole() {
        // Every match makes the same tokens, so the first player gets the saved seat.
        VirtualClient& player = match.join({.room = "bazaar"});
        match.run_for(500ms);
        ASSERT_EQ(match.simulation().stats().takeovers.at("continued"), 1U);
        EXPECT_EQ(static_cast<const Record&>(restored.world->at(1)), caravan::loaded(7));
        EXPECT_EQ(restored.memory.get(seed), UINT64_MAX - 1);
        EXPECT_THAT(restored.groups, ElementsAre("guild", "red"));
        EXPECT_NE(player.scene().find(2), nullptr) << "the guild's stash";
        EXPECT_EQ(player.scene().find(3), nullptr) << "another group's stash";

        EXPECT_THAT(restored.timers, ElementsAre());
        match.run_for(1500ms);
        EXPECT_THAT(restored.timers, ElementsAre(Pair("auction", note_of(5))));
    }

    Restored restored;
    Match match{{.name = "bazaar",
                 .schema = {.entities = {caravan::trader(), {"stash", {position}, Audience::group}}},
                 .create = [this](World& world) { return std::make_unique<Bazaar>(world, restored); }}};
};

TEST_F(Version2, OpensWhole) {
    EXPECT_EQ(sealed_version(parse<v1::Lease>(stored()).value().checkpoint()), 2U);
    put("bazaar.bazaar", stored());
    expect_opens_whole();
}

TEST_F(Version2, OpensWholeFromParts) {
    v1::Lease lease = parse<v1::Lease>(stored()).value();
    put("bazaar.bazaar.parts.5.9", lease.checkpoint().substr(0, 100));
    put("bazaar.bazaar.parts.5.9.1", lease.checkpoint().substr(100));
    // Version 2, with parts of epoch 5 and serial 9, two in all.
    lease.set_checkpoint("\x08\x02\x22\x06\x08\x05\x10\x09\x18\x02");
    put("bazaar.bazaar", lease.SerializeAsString());
    expect_opens_whole();
}

}  // namespace
}  // namespace tickwire::testing::format
