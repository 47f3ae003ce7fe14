#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing::secrets {
namespace {

using ::testing::IsEmpty;

constexpr Field<int> coins{.name = "coins", .min = 10, .owner_only = true};
constexpr Field<int> orders{.name = "orders", .visible_to = Audience::group};
constexpr Field<int> suit{.name = "suit", .visible_to = Audience::can_see};

const Kind hero{"hero", {position, coins, orders}, Audience::everyone};
const Kind monster{"monster", {position, health, items}};
const Kind ward{"ward", {position}, Audience::group};
const Kind diary{"diary", {health}, Audience::owner};
const Kind card{"card", {suit}, Audience::everyone};

class Secrets : public ::testing::Test {
protected:
    struct Rules final : Game {
        explicit Rules(Secrets& of) : test(of) {}

        void admit(JoinRequest request) override {
            request.groups = {request.options.value_or("team", "red")};
            request.sees_all = request.options.contains("caster");
            request.accept();
        }
        void join(Player& player) override {
            test.players[player.id] = &player;
            player.avatar = test.world->spawn(hero).id();
            test.world->set_group(player.avatar, player.groups.front());
        }
        void tick() override { ++ticks; }
        bool can_see(const Player& player, const Entity& entity) override {
            return test.sight.contains({player.id, entity.id()});
        }
        [[nodiscard]] std::optional<Record> save() const override { return Record{}; }
        void restore(const Record& /*saved*/, std::span<Player* const> restored) override {
            for (Player* player : restored) test.players[player->id] = player;
        }

        Secrets& test;
        int ticks = 0;
    };

    void open(const View& view = {}) {
        const Schema schema{.entities = {hero, monster, ward, diary, card}, .events = {note}, .view = view};
        match.emplace(GameDefinition{"runners", schema, [this](World& made) {
                                         world = &made;
                                         return std::make_unique<Rules>(*this);
                                     }});
    }

    VirtualClient& join(const std::string& team, bool is_spectator = false) {
        if (!match) open();
        ClientOptions options{.spectator = is_spectator, .join_options = {{"team", team}}};
        if (team == "caster") options.join_options.push_back({"caster", ""});
        VirtualClient& client = match->join(options);
        client.on_draw = [this, &client](const Scene& scene) {
            for (const Entity& entity : scene.despawned) destroyed[&client].push_back(entity.id());
            for (const Entity& entity : scene.left_view) hidden[&client].push_back(entity.id());
            for (const Record& event : scene.events) heard[&client].push_back(event.get(number));
        };
        settle();
        return client;
    }

    void settle() { match->run_for(600ms); }
    static bool sees(const VirtualClient& client, EntityId id) { return client.scene().find(id) != nullptr; }

    World* world = nullptr;
    std::map<PlayerId, Player*> players;
    std::set<std::pair<PlayerId, EntityId>> sight;
    std::map<const VirtualClient*, std::vector<EntityId>> destroyed;
    std::map<const VirtualClient*, std::vector<EntityId>> hidden;
    std::map<const VirtualClient*, std::vector<int>> heard;
    std::optional<Match> match;
};

TEST_F(Secrets, AnEntityThatBecomesVisibleIsWholeAndOneThatIsHiddenIsNotDestroyed) {
    VirtualClient& seer = join("red");
    VirtualClient& other = join("red");
    Entity& troll = world->spawn(monster);
    const EntityId id = troll.id();
    troll.set(items, {"club"});
    settle();
    EXPECT_FALSE(sees(seer, id));

    sight.insert({1, id});
    settle();
    ASSERT_TRUE(sees(seer, id));
    EXPECT_THAT(seer.scene().find(id)->get(items), ElementsAre("club"));
    EXPECT_FALSE(sees(other, id));

    sight.clear();
    settle();
    EXPECT_THAT(hidden[&seer], ElementsAre(id));
    EXPECT_THAT(destroyed[&seer], IsEmpty());

    sight.insert({1, id});
    settle();
    world->despawn(id);
    settle();
    EXPECT_THAT(destroyed[&seer], ElementsAre(id));
    EXPECT_THAT(destroyed[&other], IsEmpty());
}

TEST_F(Secrets, EachPropertyReachesItsOwnAudienceAndOthersSeeZero) {
    VirtualClient& owner = join("red");
    VirtualClient& mate = join("red");
    VirtualClient& rival = join("blue");
    const EntityId id = owner.core().avatar();
    world->at(id).set(coins, 42);
    world->at(id).set(orders, 7);
    Entity& ace = world->spawn(card);
    ace.set(suit, 3);
    sight.insert({3, ace.id()});
    settle();

    const auto seen_by = [&](const VirtualClient& client) {
        return std::array{client.scene().find(id)->get(coins), client.scene().find(id)->get(orders),
                          client.scene().find(ace.id())->get(suit)};
    };
    EXPECT_THAT(seen_by(owner), ElementsAre(42, 7, 0));
    EXPECT_THAT(seen_by(mate), ElementsAre(0, 7, 0));
    EXPECT_THAT(seen_by(rival), ElementsAre(0, 0, 3));

    players[2]->groups = {"blue"};
    players[3]->groups = {"green", "red"};
    sight.clear();
    settle();
    EXPECT_THAT(seen_by(mate), ElementsAre(0, 0, 0));
    EXPECT_THAT(seen_by(rival), ElementsAre(0, 7, 0));
}

TEST_F(Secrets, EntitiesAndEventsOfAGroupOrAnOwnerReachNobodyElse) {
    VirtualClient& red = join("red");
    VirtualClient& blue = join("blue");
    VirtualClient& fan = join("red", true);
    const EntityId totem = world->spawn(ward).id();
    const EntityId book = world->spawn(diary, 2).id();
    world->set_group(totem, "red");
    world->send_to_group("red", note_of(1));
    world->broadcast(note_of(2));
    settle();
    EXPECT_TRUE(sees(red, totem) && sees(fan, totem) && !sees(blue, totem));
    EXPECT_TRUE(!sees(red, book) && !sees(fan, book) && sees(blue, book));
    EXPECT_THAT(heard[&red], ElementsAre(1, 2));
    EXPECT_THAT(heard[&fan], ElementsAre(1, 2));
    EXPECT_THAT(heard[&blue], ElementsAre(2));

    world->set_group(totem, "blue");
    settle();
    EXPECT_TRUE(!sees(red, totem) && sees(blue, totem));
    EXPECT_THAT(hidden[&red], ElementsAre(totem));
}

TEST_F(Secrets, AGroupsChunkIsCodedOnceForAllItsMembers) {
    const auto coded_with = [this](int more_members) {
        for (; more_members > 0; --more_members) join("red", true);
        const std::uint64_t before = match->gateway().stats().snapshots_coded;
        for (int i = 0; i < 10; ++i) {
            world->at(players[1]->avatar).set(orders, i + 1);
            match->run_for(50ms);
        }
        settle();
        return match->gateway().stats().snapshots_coded - before;
    };
    join("red", true);
    join("red").is_hidden = true;
    settle();
    EXPECT_EQ(coded_with(0), coded_with(5));
}

TEST_F(Secrets, ASpectatorSeesWhatCanSeeGovernsOnlyIfTheGameGrantsIt) {
    join("red");
    const EntityId troll = world->spawn(monster).id();
    sight.insert({1, troll});
    EXPECT_FALSE(sees(join("red", true), troll));
    EXPECT_TRUE(sees(join("caster", true), troll));
}

TEST_F(Secrets, AStrictViewEndsAtItsRadiusWhereverTheCameraIs) {
    open({.radius = 10, .strict = true});
    VirtualClient& near = join("red");
    VirtualClient& far = join("red");
    VirtualClient& spectator = join("red", true);
    VirtualClient& caster = join("caster", true);
    const EntityId id = far.core().avatar();
    for (VirtualClient* client : {&near, &spectator, &caster})
        ASSERT_FALSE(client->core().set_camera({10, 0}));

    world->at(id).set(position, {10, 0});
    settle();
    EXPECT_TRUE(sees(near, id));
    world->at(id).set(position, {10.01, 0});
    settle();
    EXPECT_TRUE(!sees(near, id) && !sees(spectator, id) && sees(caster, id) && sees(far, id));
    EXPECT_THAT(hidden[&near], ElementsAre(id));

    world->set_always_visible(id, true);
    settle();
    EXPECT_TRUE(sees(near, id) && sees(spectator, id));
}

TEST_F(Secrets, APlayerWhoResumesGetsItsOwnMissedEventsOnce) {
    VirtualClient& red = join("red");
    join("blue");
    world->send(1, note_of(1));
    world->send(2, note_of(-1));
    settle();
    red.cut(1s);
    world->send_to_group("blue", note_of(-2));
    world->send_to_group("red", note_of(2));
    world->broadcast(note_of(3));
    world->send(2, note_of(-3));
    match->run_for(5s);
    EXPECT_THAT(heard[&red], ElementsAre(1, 2, 3));
}

TEST_F(Secrets, GroupsAndSightOutliveTheirSimulation) {
    VirtualClient& red = join("red");
    VirtualClient& blue = join("blue");
    const EntityId totem = world->spawn(ward).id();
    const EntityId troll = world->spawn(monster).id();
    world->set_group(totem, "red");
    sight.insert({2, troll});
    world->send(1, note_of(1));
    match->add_simulation();
    match->run_for(2s);

    match->drain_simulation(0);
    match->run_for(1s);
    world->send_to_group("red", note_of(2));
    settle();
    EXPECT_THAT(heard[&red], ElementsAre(1, 2));

    match->add_simulation();
    match->run_for(2s);
    match->crash_simulation(1);
    match->run_for(5s);
    EXPECT_EQ(red.core().stats().rollbacks, 1U);
    EXPECT_TRUE(sees(red, totem) && !sees(red, troll) && !sees(blue, totem) && sees(blue, troll));
}

TEST_F(Secrets, AClientOfTheFirstReleaseIsRefusedAtTheDoor) {
    open();
    VirtualSocket& old = match->connect();
    old.write(join_message());
    settle();
    EXPECT_THAT(old.received, IsEmpty());
    EXPECT_THAT(old.closure.value(),
                IsClosure(CloseCode::unsupported_version, "needs a newer Tickwire client"));
}

TEST_F(Secrets, ABadGroupNameIsRefusedWhereItIsGiven) {
    const EntityId id = join("red").core().avatar();
    EXPECT_THROW(world->set_group(id, "two words"), std::logic_error);
    EXPECT_THROW(world->send_to_group("", note_of(1)), std::logic_error);
}

}  // namespace
}  // namespace tickwire::testing::secrets
