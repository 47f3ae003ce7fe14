#include "proto/codec/quantize.hpp"
#include "services/console/watch/state_view.hpp"
#include "services/console/watch/value_text.hpp"
#include "tests/support/caravan.hpp"
#include "tests/unit/console/fixture.hpp"

namespace tickwire::testing {
namespace {

using ::testing::AllOf;
using ::testing::Not;
using ConsoleRoom = WithConsole;

constexpr const char* first_health = "/state/table/rows/0/cells/1";

TEST_F(ConsoleRoom, ShowsThePlayersAndTheLiveStateWithItsSecrets) {
    const VirtualClient& player = joined({.join_options = {{"name", "Ada"}, {"password", "hunter2"}}});
    const ConsolePage& page = opened();
    Entity& avatar = game.world->at(player.avatar().id());
    avatar.set(position, {1.5, -2});
    avatar.set(secret, "<b>\xff\n");
    game.world->room().set(score, 7);
    match.run_for(300ms);

    EXPECT_EQ(page.text("/room/players/rows/0/name"), "Ada");
    EXPECT_THAT(page.text(""), Not(HasSubstr("hunter2")));
    EXPECT_EQ(page.text("/state/table/columns"), R"(["position","health","items","secret"])");
    EXPECT_EQ(page.text("/state/table/rows/0/cells/3"), R"(<b>\xff\x0a)");
    EXPECT_EQ(page.text("/state/properties/values/0"), "7");
    EXPECT_EQ(page.number("/state/kinds/0/points/0/1"), 1.5);
    EXPECT_EQ(page.number("/state/kinds/0/points/0/2"), -2);
}

TEST(ConsoleMap, FindsAKindsPositionLabelAndSizeByName) {
    static constexpr Field<int> x{"x"};
    static constexpr Field<int> y{"y"};
    static constexpr Field<Vec2> size{"size"};
    static constexpr Field<std::string> label{"label"};
    static const Kind crate{"crate", {size, label, x, y}};
    struct Yard : Game {
        explicit Yard(World& world) {
            Entity& entity = world.spawn(crate);
            entity.set(x, 3);
            entity.set(y, 4);
            entity.set(size, {2, 1});
            entity.set(label, "tea");
        }
    };
    Match match{define_game<Yard>("yard", {.entities = {crate}})};
    VirtualConsole console{match};
    match.join({.game = "yard"});
    ConsolePage& page = console.sign_in();
    page.open("yard", "yard");
    match.run_for(3s);
    EXPECT_EQ(page.at("/state/kinds/0/points/0"),
              (boost::json::array{1, 3.0, 4.0, nullptr, "tea", 2.0, 1.0}));
}

TEST_F(ConsoleRoom, ShowsAnUnlistedRoomAndItsMetadata) {
    joined({.room = "attic", .unlisted = true});
    game.world->set_metadata({{"phase", "play"}});
    const ConsolePage& page = opened("attic");
    EXPECT_EQ(page.text("/room/room/unlisted"), "true");
    EXPECT_EQ(page.text("/room/metadata"), R"([{"key":"phase","value":"play"}])");
}

TEST_F(ConsoleRoom, DoesNotOpenARoomButShowsItOnceItIsOpen) {
    const ConsolePage& page = opened("attic");
    EXPECT_EQ(page.text("/room/name"), "attic");
    EXPECT_EQ(page.text("/room/room"), "null");
    EXPECT_EQ(game.world, nullptr);

    joined({.room = "attic"});
    match.run_for(2s);
    EXPECT_EQ(page.number("/state/kinds/0/count"), 1);
}

TEST_F(ConsoleRoom, DoesNotKeepARoomAlive) {
    VirtualClient& player = joined();
    const ConsolePage& page = opened();
    player.core().leave();
    match.run_for(4s);
    EXPECT_EQ(match.simulation().stats().rooms, 0U);
    EXPECT_EQ(page.text("/room/room"), "null");
}

TEST(ConsoleRooms, SayTheSameToTheirGatewaysWhetherOrNotTheyAreLookedAt) {
    const auto transcript = [](bool looks) {
        Runners game;
        Match match{game.definition()};
        VirtualConsole console{match};
        std::vector<std::string> said;
        match.bus().loses = [&](std::string_view subject, const std::string& payload) {
            if (subject.starts_with("tickwire.from") || subject.starts_with("tickwire.to"))
                said.push_back(payload);
            return false;
        };
        VirtualClient& player = match.join();
        match.run_for(3s);
        if (looks) console.sign_in().open("runners", "runners");
        match.run_for(3s);
        player.hold(move, {1, 0});
        match.run_for(3s);
        said.insert(said.end(), game.calls.begin(), game.calls.end());
        return said;
    };
    EXPECT_TRUE(transcript(true) == transcript(false));
}

TEST_F(ConsoleRoom, RecoversTheLastChangeBeforeARestIfThatIsLost) {
    const VirtualClient& player = joined();
    const ConsolePage& page = opened();
    match.bus().loses = [](std::string_view subject, const std::string&) {
        return subject.starts_with("tickwire.from2.");
    };
    game.world->at(player.avatar().id()).set(health, 42);
    match.run_for(2500ms);
    EXPECT_EQ(page.text(first_health), "42");
}

TEST_F(ConsoleRoom, PagesALargeRoomAndThinsItsMap) {
    match.bus().max_payload_bytes = 16'000;
    joined();
    for (int i = 1; i < 5000; ++i) game.world->spawn(runner).set(health, i);
    ConsolePage& page = opened();
    page.open("runners", "runners", {{"entityPage", 2}});
    match.run_for(200ms);
    EXPECT_EQ(page.number("/state/table/total"), 5000);
    EXPECT_EQ(page.text(first_health), "100");
    EXPECT_THAT(page.at("/state/kinds/0/points").as_array().size(),
                AllOf(::testing::Gt(max_map_points / 2), ::testing::Le(max_map_points)));
}

TEST_F(ConsoleRoom, KeepsTheSameEntitiesOnAThinnedMapWhenAnotherGoes) {
    joined({.spectator = true});
    const EntityId oldest = game.world->spawn(runner).id();
    for (std::size_t i = 0; i < max_map_points + 10; ++i) game.world->spawn(runner);
    const ConsolePage& page = opened();
    const auto newest_shown = [&] { return page.at("/state/kinds/0/points").as_array().back(); };
    const boost::json::value before = newest_shown();
    game.world->despawn(oldest);
    match.run_for(2s);
    EXPECT_EQ(page.number("/state/kinds/0/count"), max_map_points + 10);
    EXPECT_EQ(newest_shown(), before);
}

TEST_F(ConsoleRoom, CountsThePropertiesBytesAsTheyAreSent) {
    joined({.spectator = true});
    for (int i = 0; i < 100; ++i) game.world->spawn(runner).set(items, {"a long and still name"});
    game.on_tick = [random = std::minstd_rand{1}](World& world) mutable {
        for (const auto& entry : world.entities()) {
            Entity& entity = world.at(entry.first);
            entity.set(position, {static_cast<double>(random() % 100), 0});
            entity.set(health, static_cast<int>(random() % 4));
        }
    };
    const ConsolePage& page = opened();
    match.run_for(8s);

    EXPECT_EQ(page.text("/costs/rows/0/property"), "position");
    EXPECT_EQ(page.text("/costs/rows/1/property"), "health");
    EXPECT_EQ(page.text("/costs/rows/2/property"), "items");
    EXPECT_EQ(page.number("/costs/rows/2/rate"), 0);
    EXPECT_GT(page.number("/costs/rows/2/size"), 2100);
    const double sent = page.number("/room/room/sent");
    EXPECT_NEAR(page.number("/costs/total"), sent, sent / 10);

    game.on_tick = {};
    match.run_for(8s);
    EXPECT_EQ(page.number("/costs/total"), 0);
}

TEST_F(ConsoleRoom, SkipsUpdatesForAPageThatDoesNotRead) {
    joined().hold(move, {1, 0});
    ConsolePage& page = opened();
    page.socket.is_full = true;
    match.run_for(100ms);
    const std::size_t messages = page.messages;
    match.run_for(3s);
    EXPECT_EQ(page.messages, messages);
    page.socket.is_full = false;
    match.run_for(200ms);
    EXPECT_NEAR(page.number("/state/frame"), static_cast<double>(game.world->frame()), 12);
}

TEST_F(ConsoleRoom, KicksLocksAndCloses) {
    VirtualClient& first = joined({.room = "hall"});
    VirtualClient& second = joined({.room = "hall"});
    ConsolePage& page = opened("hall");
    const auto order = [&](const char* action) {
        page.send(
            {{"type", "order"}, {"action", action}, {"game", "runners"}, {"room", "hall"}, {"player", 1}});
        match.run_for(3s);
        return page.text("/outcome/failure");
    };

    EXPECT_EQ(order("kick"), "null");
    EXPECT_EQ(first.core().closure().code, CloseCode::kicked);
    EXPECT_EQ(page.number("/room/players/rows/0/id"), 2);
    order("lock");
    EXPECT_EQ(page.text("/room/room/locked"), "true");
    EXPECT_EQ(joined({.room = "hall"}).core().closure().code, CloseCode::room_locked);
    order("unlock");
    EXPECT_EQ(joined({.room = "hall"}).core().state(), ConnectionState::joined);
    order("close");
    EXPECT_EQ(second.core().closure().code, CloseCode::room_closed);
    EXPECT_THAT(order("lock"), HasSubstr("there is no room 'hall'"));
    EXPECT_EQ(page.text("/outcome/inDoubt"), "false");
    EXPECT_EQ(order("close"), "null");
    EXPECT_THAT(console.log.front(), HasSubstr("kick player 1 from runners/hall"));
}

TEST_F(ConsoleRoom, LeavesAnOrderInDoubtIfTheRoomDoesNotAnswer) {
    joined();
    ConsolePage& page = opened();
    match.bus().loses = [](std::string_view subject, const std::string&) {
        return subject.starts_with("tickwire.from");
    };
    page.send({{"type", "order"}, {"action", "lock"}, {"game", "runners"}, {"room", "runners"}});
    match.run_for(11s);
    EXPECT_EQ(page.text("/outcome/inDoubt"), "true");
    EXPECT_EQ(page.text("/room/room/locked"), "true");
}

std::string text_of(const Record& record, const char* property, std::size_t max_bytes = 1000) {
    const Quantized values = quantize(record);
    std::vector<SharedBlob> blobs;
    blobs.reserve(values.blobs.size());
    for (const Blob& blob : values.blobs) blobs.push_back(std::make_shared<const Blob>(blob));
    return value_text(*record.kind().find(property), {.values = values.numbers, .blobs = blobs}, max_bytes);
}

TEST(ValueText, SpellsEveryShape) {
    Record trader{caravan::trader()};
    caravan::load(trader, 1);
    trader.set(caravan::account, 76561198012345679);
    trader.set(caravan::depots, {{"east", {caravan::crate(2)}}, {"west", {}}});
    EXPECT_EQ(text_of(trader, "account"), "76561198012345679");
    EXPECT_EQ(text_of(trader, "wagon.best.grade"), "fine");
    EXPECT_EQ(text_of(trader, "wagon.hitch"), "0.50, -2.00");
    EXPECT_EQ(text_of(trader, "depots"),
              R"({"east": [{label: "crate 2", grade: royal, serial: -9223372036854775806, weight: 1.0, )"
              R"(stops: [(1.00, 0.50)], seals: [2, -1]}], "west": []})");
}

TEST(ValueText, CutsALongValueBetweenCharacters) {
    Record trader{caravan::trader()};
    trader.set(caravan::name, "aØØØ");
    trader.set(caravan::crates, std::vector(200, caravan::crate(1)));
    EXPECT_EQ(text_of(trader, "name", 4), "aØ…");
    EXPECT_EQ(text_of(trader, "crates", 8), "[{label:…");
}

}  // namespace
}  // namespace tickwire::testing
