// From a room's metadata to every gateway's catalog.

#include "services/simulation/cluster/catalog_publisher.hpp"
#include "tests/unit/match/fixture.hpp"

#include <tickwire/v1/bus.pb.h>

namespace tickwire::testing {
namespace {

using ::testing::Pair;
using ::testing::ThrowsMessage;

class Metadata : public MatchTest {
protected:
    Metadata() { joined({.room = "a"}); }

    TextMap listed() {
        match.run_for(300ms);
        return match.gateway().rooms().at(0).metadata;
    }
};

TEST_F(Metadata, IsMergedAndLosesEmptyValues) {
    game.world->set_metadata({{"mode", "duel"}, {"phase", "lobby"}, {"map", "ice"}});
    game.world->set_metadata({{"phase", "play"}, {"map", ""}});
    EXPECT_THAT(listed(), ElementsAre(Pair("mode", "duel"), Pair("phase", "play")));
}

TEST_F(Metadata, StaysAsItWasPastALimit) {
    game.world->set_metadata({{"mode", "duel"}});
    TextMap many;
    for (int i = 0; i < 16; ++i) many["n" + std::to_string(i)] = "v";
    const auto setting = [&](const TextMap& changes) {
        return [this, changes] { game.world->set_metadata(changes); };
    };

    EXPECT_THAT(setting(many), ThrowsMessage<std::logic_error>(HasSubstr("at most 16 values, not 17")));
    EXPECT_THAT(setting({{"a", std::string(1016, 'x')}}),
                ThrowsMessage<std::logic_error>(HasSubstr("1024 bytes, not 1025")));
    EXPECT_THAT(setting({{"", "x"}}), ThrowsMessage<std::logic_error>(HasSubstr("bad name")));
    EXPECT_THAT(listed(), ElementsAre(Pair("mode", "duel")));
}

TEST_F(Metadata, IsListedWithoutBytesThatAreNotText) {
    game.world->set_metadata({{"host", "Zo\xc3\xab \xf0\x9f"}});
    EXPECT_THAT(listed(), ElementsAre(Pair("host", "Zo\xc3\xab ")));
}

TEST_F(Metadata, CostsTheBusNothingWhileUnchanged) {
    match.run_for(1s);
    int catalogs = 0;
    match.bus().loses = [&](std::string_view subject, const std::string& /*payload*/) {
        catalogs += subject == subjects::catalog ? 1 : 0;
        return false;
    };
    game.on_tick = [](World& world) { world.set_metadata({{"mode", "duel"}}); };
    match.run_for(10s);
    EXPECT_EQ(catalogs, 1);
}

/// A publisher and a catalog, and the messages between them.
class Catalogs : public ::testing::Test, protected Bus {
protected:
    void publish(std::string_view /*subject*/, std::string payload) override {
        EXPECT_LE(payload.size(), max_payload_bytes());
        sent.push_back(parse<v1::Catalog>(payload).value());
    }
    std::unique_ptr<Subscription> subscribe(std::string /*subject*/, Handler /*handler*/) override {
        return {};
    }
    [[nodiscard]] std::size_t max_payload_bytes() const override { return 16'000; }

    static CatalogEntry entry_of(const std::string& name, std::size_t players, std::uint64_t epoch = 1) {
        return {.listing = {"go", name, players, 2}, .epoch = epoch};
    }
    void set(int index, std::size_t players) {
        publisher.set({"go", std::to_string(index)}, entry_of(std::to_string(index), players));
    }
    void deliver(CatalogPublisher& from) {
        from.publish(now += 1s);
        for (const v1::Catalog& message : std::exchange(sent, {})) catalog.handle(message);
    }
    [[nodiscard]] bool is_behind() const { return catalog.is_behind(1, publisher.serial()); }

    TimePoint now;
    std::vector<v1::Catalog> sent;
    CatalogPublisher publisher{*this, 1};
    Catalog catalog;
};

TEST_F(Catalogs, CarryTenThousandRoomsAndThenOnlyWhatChanges) {
    for (int i = 0; i < 10'000; ++i) set(i, 1);
    deliver(publisher);
    EXPECT_EQ(catalog.size(), 10'000U);

    std::vector<std::string> changes;
    const auto following = catalog.follow([&](const RoomAddress& address, const CatalogEntry* entry) {
        changes.push_back(address.room + (entry == nullptr ? " gone" : " changed"));
    });
    set(7, 2);
    set(8, 1);
    publisher.set({"go", "9"}, std::nullopt);
    publisher.publish(now);
    EXPECT_EQ(sent.at(0).rooms_size(), 2);
    publisher.handle_request();
    deliver(publisher);
    EXPECT_THAT(changes, ElementsAre("7 changed", "9 gone"));
}

TEST_F(Catalogs, AreMendedOnlyByAWholeRunWithNothingMissing) {
    for (int i = 0; i < 2000; ++i) set(i, 1);
    deliver(publisher);
    publisher.set({"go", "5"}, std::nullopt);
    publisher.publish(now);
    sent.clear();
    EXPECT_TRUE(is_behind());

    publisher.handle_request();
    publisher.publish(now);
    ASSERT_GT(sent.size(), 2U);
    sent.erase(sent.begin() + 1);
    deliver(publisher);
    EXPECT_TRUE(is_behind());
    EXPECT_EQ(catalog.size(), 2000U);

    publisher.handle_request();
    deliver(publisher);
    EXPECT_FALSE(is_behind());
    EXPECT_EQ(catalog.size(), 1999U);
}

TEST_F(Catalogs, AreSentWholeAtMostOnceASecond) {
    for (int i = 0; i < 4; ++i) {
        publisher.handle_request();
        publisher.publish(now + i * 250ms);
    }
    EXPECT_EQ(sent.size(), 1U);
}

TEST_F(Catalogs, FollowARoomToItsNewestOwner) {
    CatalogPublisher heir{*this, 2};
    heir.set({"go", "7"}, entry_of("7", 2, 5));
    deliver(heir);
    set(7, 1);
    deliver(publisher);
    EXPECT_EQ(catalog.find({"go", "7"})->simulation, 2U);
    catalog.forget(2);
    EXPECT_EQ(catalog.find({"go", "7"})->simulation, 1U);
}

class Listing : public MatchTest {};

TEST_F(Listing, CatchesUpAfterALostCatalog) {
    VirtualClient& leaver = joined({.room = "a"});
    match.run_for(1s);
    match.bus().loses = [](std::string_view subject, const std::string&) {
        return subject == subjects::catalog;
    };
    leaver.core().leave();
    joined({.room = "b"});
    match.run_for(1s);
    match.bus().loses = {};
    match.run_for(1500ms);
    EXPECT_THAT(match.gateway().rooms(), ElementsAre(RoomListing{"runners", "b", 1, 64}));
}

}  // namespace
}  // namespace tickwire::testing
