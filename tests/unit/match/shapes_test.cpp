// Structs, lists and maps in a running room. The first test is the example of docs/shapes.md.

#include "services/simulation/checkpoint/table_coding.hpp"
#include "tests/support/caravan.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing::shapes {
namespace {

// clang-format off
enum class Rarity { common, rare };
constexpr auto names_of(Rarity /*rarity*/) { return std::array{"common", "rare"}; }

struct Item {
    std::string name;
    Rarity rarity = Rarity::common;
    int count = 0;

    static constexpr std::tuple members{Member{&Item::name, "name"}, Member{&Item::rarity, "rarity"},
                                        Member{&Item::count, {.name = "count", .min = 0, .max = 99}}};
};

constexpr Field<Item> hand{"hand"};
constexpr Field<std::vector<Item>> bag{.name = "bag", .max_length = 200};
constexpr Field<std::map<std::string, Vec2>> markers{"markers"};
constexpr Field<Int64> account{"account"};

const Kind hero{"hero", {hand, bag, markers, account}};

void equip(Entity& entity) {
    entity.set(hand, {"torch", Rarity::common, 1});
    entity.append(bag, {"arrow", Rarity::rare, 20});
    entity.set(markers, "camp", {3, 4});
    entity.set(account, 76561198012345679);

    Item arrows = entity.get(bag, 0);
    --arrows.count;
    entity.set(bag, 0, arrows);
}
// clang-format on

constexpr Field<std::int64_t> narrow{"narrow"};
constexpr Field<std::vector<int>> tiles{"tiles"};
constexpr Field<std::string> scroll{.name = "scroll", .max_length = 1 << 20};
const Kind parcel{"parcel", {caravan::crates, caravan::wagon, scroll, tiles, narrow}};

auto throws(const std::string& message) {
    return ::testing::ThrowsMessage<std::logic_error>(HasSubstr(message));
}

/// Broadcasts each event, and notes the latest input.
class Market final : public Game {
public:
    Market(World& world, Record& input) : world_(world), input_(input) {}

    void apply_input(Player& /*player*/, const Record& input) override { input_ = input; }
    void handle_event(Player& /*player*/, const Record& event) override { world_.broadcast(event); }
    [[nodiscard]] std::optional<Record> save() const override { return Record{}; }

private:
    World& world_;
    Record& input_;
};

class ShapesInARoom : public ::testing::Test {
protected:
    ShapesInARoom() {
        client.on_draw = [this](const Scene& scene) {
            events.insert(events.end(), scene.events.begin(), scene.events.end());
        };
        match.run_for(200ms);
    }

    GameDefinition definition() {
        return {.name = "market",
                .schema = {.entities = {hero, caravan::trader(), parcel},
                           .room = {caravan::depots},
                           .input = {caravan::crates, caravan::rank},
                           .events = {parcel}},
                .create = [this](World& created) {
                    world = &created;
                    return std::make_unique<Market>(created, input);
                }};
    }

    const Entity& drawn(EntityId id) {
        match.run_for(500ms);
        const Entity* entity = client.scene().find(id);
        if (entity == nullptr) misuse("the entity is not drawn");
        return *entity;
    }

    World* world = nullptr;
    Record input;
    std::vector<Record> events;
    Match match{definition()};
    VirtualClient& client = match.join();
};

TEST_F(ShapesInARoom, ReachAClientAsTheDocsShow) {
    Entity& entity = world->spawn(hero);
    equip(entity);

    const Entity& seen = drawn(entity.id());
    EXPECT_EQ(seen.get(hand).name, "torch");
    EXPECT_EQ(seen.get(bag, 0).count, 19);
    EXPECT_EQ(seen.get(bag, 0).rarity, Rarity::rare);
    EXPECT_EQ(seen.get(markers, "camp"), (Vec2{3, 4}));
    EXPECT_EQ(seen.get(account), 76561198012345679);
}

TEST_F(ShapesInARoom, TravelInTheRoomInEventsAndInInputs) {
    world->room().set(caravan::depots, "east", {caravan::crate(1)});
    Record event{parcel};
    event.set(caravan::crates, {caravan::crate(2), caravan::crate(3)});
    event.set(caravan::wagon, {{1, 2}, caravan::crate(4)});
    ASSERT_FALSE(client.core().send(event));
    client.hold(caravan::crates, {caravan::crate(5)});
    client.hold(caravan::rank, caravan::Grade::fine);
    match.run_for(500ms);

    EXPECT_EQ(client.scene().room, world->room());
    EXPECT_THAT(events, ElementsAre(event));
    EXPECT_THAT(input.get(caravan::crates), ElementsAre(caravan::crate(5)));
    EXPECT_EQ(input.get(caravan::rank), caravan::Grade::fine);
}

TEST_F(ShapesInARoom, MayHaveTenThousandItemsAndAStringOf64KiB) {
    Entity& entity = world->spawn(parcel);
    for (int i = 0; i < 10'000; ++i) entity.append(caravan::crates, {.serial = i});
    entity.set(scroll, std::string(65'536, 's'));
    EXPECT_TRUE(drawn(entity.id()) == entity);
}

TEST_F(ShapesInARoom, CostAFewBytesWhenOneItemOfTwoHundredChanges) {
    Entity& entity = world->spawn(hero);
    for (int i = 0; i < 200; ++i) entity.append(bag, {"item " + std::to_string(i), Rarity::common, 1});
    const auto bytes_to_change = [&](auto change) {
        match.run_for(1s);
        const auto before = client.core().stats().bytes_received;
        change();
        EXPECT_TRUE(drawn(entity.id()) == entity);
        return static_cast<std::int64_t>(client.core().stats().bytes_received - before);
    };
    const std::int64_t for_a_number = bytes_to_change([&] { entity.set(Field<int>{"hand.count"}, 2); });
    EXPECT_LT(bytes_to_change([&] { entity.set(bag, 120, {"item 120", Rarity::common, 2}); }),
              for_a_number + 16);
    EXPECT_LT(bytes_to_change([&] { entity.erase(bag, 7); }), for_a_number + 16);
}

TEST_F(ShapesInARoom, KeepTheirOldValueWhenASetPassesALimit) {
    Entity& entity = world->spawn(parcel);
    entity.set(tiles, std::vector(256, 1));
    entity.set(narrow, limits::integer);
    entity.set(caravan::wagon, {{1, 1}, caravan::crate(1)});
    entity.set(caravan::crates, {caravan::crate(2)});
    const Entity before = entity;
    const caravan::Crate bloated{.label = std::string(70'000, 'x')};

    EXPECT_THAT([&] { entity.set(tiles, std::vector(300, 2)); },
                throws("property 'tiles' of 'parcel' is too large: it has 300 items, and the limit is 256"));
    EXPECT_THAT([&] { entity.append(tiles, 2); }, throws("it has 257 items, and the limit is 256"));
    EXPECT_THAT(
        [&] { entity.set(caravan::wagon, {{2, 2}, bloated}); },
        throws("'wagon.best.label' of 'parcel' is too large: it has 70000 bytes, and the limit is 65536"));
    EXPECT_THAT([&] { entity.append(caravan::crates, bloated); },
                throws("'crates[1].label' of 'parcel' is too large"));
    EXPECT_THAT(
        [&] { entity.set(narrow, 76561198012345679); },
        throws("'narrow' of 'parcel' is 76561198012345679, beyond the 2^53 - 1 that an integer can send: "
               "declare it as Int64"));
    const std::vector<caravan::Crate> hoard(70, {.label = std::string(60'000, 'x')});
    EXPECT_THAT([&] { entity.set(caravan::crates, hoard); },
                throws("would take the room's state past 4194304 bytes"));

    EXPECT_TRUE(entity == before);
    EXPECT_TRUE(drawn(entity.id()) == before);
}

TEST_F(ShapesInARoom, SurviveACrash) {
    const EntityId id = world->spawn(caravan::trader()).id();
    caravan::load(world->at(id), 3);
    match.run_for(2s);
    match.add_simulation();
    match.crash_simulation(0);
    match.run_for(5s);

    EXPECT_EQ(client.core().stats().rollbacks, 1U);
    EXPECT_EQ(Record{world->at(id)}, caravan::loaded(3));
    EXPECT_EQ(Record{drawn(id)}, caravan::loaded(3));
}

TEST_F(ShapesInARoom, AreRefusedByTheCallThatPassesALimit) {
    Record event{parcel};
    event.set(tiles, std::vector(300, 1));
    EXPECT_THAT([&] { world->broadcast(event); },
                throws("property 'tiles' of 'parcel' is too large: it has 300 items, and the limit is 256"));
    event = Record{parcel};
    event.set(narrow, 76561198012345679);
    EXPECT_THAT([&] { world->broadcast(event); }, throws("declare it as Int64"));
    EXPECT_THAT(client.core().send(event).value().message, HasSubstr("declare it as Int64"));

    match.run_for(200ms);
    EXPECT_EQ(client.core().state(), ConnectionState::joined);
}

TEST_F(ShapesInARoom, AreRefusedByAClientBeforeTheServerWouldCloseItsConnection) {
    Record event{parcel};
    event.set(scroll, std::string(4097, 's'));
    EXPECT_THAT(
        client.core().send(event).value().message,
        HasSubstr(
            "'scroll' of 'parcel' is too large: it has 4097 bytes, and the limit is 4096 from a client"));
    event.set(scroll, "");
    event.set(caravan::crates, {{.label = std::string(5000, 's')}});
    EXPECT_THAT(client.core().send(event).value().message,
                HasSubstr("bytes in one item, and the limit is 4096"));

    const std::vector<caravan::Crate> heavy(5, {.label = std::string(4000, 's')});
    EXPECT_THAT([&] { client.hold(caravan::crates, heavy); },
                throws("an input may take at most 16 KiB, not 20"));
}

struct Stack {
    int count = 0;
    std::vector<std::string> tags = {"new"};
    Rarity rarity = Rarity::common;

    static constexpr std::tuple members{Member{&Stack::tags, "tags"}, Member{&Stack::rarity, "rarity"},
                                        Member{&Stack::count, "count"}};
};

Record restored(const Record& saved, const Kind& kind) {
    v1::Checkpoint::Table table = table_of(saved.kind());
    append(table, saved);
    return only_row_of(table, kind);
}

TEST(ShapesInACheckpoint, MeetANewBuildByNameAtAnyDepth) {
    constexpr Field<std::map<std::string, std::vector<Item>>> chests{"chests"};
    constexpr Field<std::map<std::string, std::vector<Stack>>> new_chests{"chests"};
    Record saved{Kind{chests, hand, markers}};
    saved.set(chests, "attic", {{"map", Rarity::rare, 2}, {"rope", Rarity::common, 3}});
    saved.set(hand, {"torch", Rarity::rare, 1});
    saved.set(markers, "camp", {1, 1});

    Property reordered = new_chests;
    reordered.fields[0].fields[0].fields[1].values = {"rare", "cursed", "common"};
    Property without_rare = Field<Stack>{"hand"};
    without_rare.fields[1].values = {"common", "cursed"};
    constexpr Field<std::map<std::string, int>> new_markers{"markers"};
    const Record record = restored(saved, {new_markers, without_rare, reordered});

    const std::vector<Stack> attic = record.get(new_chests, "attic").value();
    ASSERT_EQ(attic.size(), 2U);
    EXPECT_EQ(attic[0].rarity, Rarity::rare);
    EXPECT_EQ(attic[1].rarity, Rarity::common);
    EXPECT_EQ(attic[1].count, 3);
    EXPECT_TRUE(attic[1].tags.empty());
    EXPECT_EQ(record.get(Field<Stack>{"hand"}).count, 1);
    EXPECT_EQ(record.get(Field<Stack>{"hand"}).rarity, Rarity::common);
    EXPECT_EQ(record.size(new_markers), 0U) << "its items have another type";
    EXPECT_THAT(saved.get(Field<Stack>{"hand"}).tags, ElementsAre("new")) << "as Game::restore reads it";
}

TEST(ShapesInACheckpoint, KeepIntegersExactAndLetThemBecomeInt64) {
    constexpr Field<std::uint64_t> seed{"seed"};
    Record saved{Kind{seed, narrow}};
    saved.set(seed, UINT64_MAX - 1);
    saved.set(narrow, -76561198012345679);

    EXPECT_EQ(restored(saved, saved.kind()), saved);
    EXPECT_EQ(restored(saved, saved.kind()).get(seed), UINT64_MAX - 1);
    EXPECT_EQ(restored(saved, {Field<Int64>{"narrow"}}).get(Field<Int64>{"narrow"}), -76561198012345679);
}

TEST(ShapesInACheckpoint, AreDamagedIfAnItemIsMalformed) {
    v1::Checkpoint::Table table = table_of(caravan::trader());
    append(table, caravan::loaded(1));
    const auto column = static_cast<int>(caravan::trader().find("depots")->offset);
    table.mutable_blobs(column)->mutable_strings()->mutable_items(1)->pop_back();
    EXPECT_THAT([&] { return rows_of(table, caravan::trader()); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("an item of 'depots' is malformed")));
}

}  // namespace
}  // namespace tickwire::testing::shapes
