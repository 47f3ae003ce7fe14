#include "tests/c/c_client.hpp"
#include "tests/support/caravan.hpp"

namespace tickwire::testing {
namespace {

const Kind letter{"letter", caravan::trader().properties()};
const RequestKind echo{.args = {"echo", letter.properties()}, .reply = {"", letter.properties()}};

/// Keeps each letter. It answers a request with its arguments, unless their name says otherwise.
class Post final : public Game {
public:
    Post(World& world, std::vector<Record>& letters) : world_(world), letters_(letters) {}

    void join(Player& player) override {
        Entity& avatar = world_.spawn(caravan::trader());
        caravan::load(avatar, 4);
        player.avatar = avatar.id();
    }

    void handle_event(Player& /*player*/, const Record& event) override { letters_.push_back(event); }

    void handle_request(Player& /*player*/, Request request) override {
        const std::string wish = request.args.get(caravan::name);
        if (wish == "fail") return request.fail("as wished");
        Record reply{echo.reply};
        reply.set(caravan::account, request.args.get(caravan::account));
        if (wish != "ignore") request.reply(reply);
        kept_.push_back(std::move(request));
    }

private:
    World& world_;
    std::vector<Record>& letters_;
    std::vector<Request> kept_;
};

class CValues : public ::testing::Test {
protected:
    CValues() { match.run_for(1s); }

    const tickwire_kind* letter_kind() { return client.room().events.items[0]; }
    const tickwire_kind* item_kind(const char* path) {
        return tickwire_kind_find(letter_kind(), path)->item_kind;
    }
    static std::int32_t count_in(tickwire_record record, const char* path) {
        return got<std::int32_t>(tickwire_record_count_items, record, path);
    }

    /// As the game gets it.
    Record deliver(tickwire_record event) {
        ok(tickwire_client_send(client.handle, event));
        match.run_for(300ms);
        return letters.at(0);
    }

    std::vector<Record> letters;
    Match match{define_game<Post>("post",
                                  {.entities = {caravan::trader()}, .events = {letter}, .requests = {echo}},
                                  std::ref(letters))};
    CClient client{match, options_for("post")};
};

TEST_F(CValues, DescribesStructsListsMapsAndEnums) {
    const tickwire_kind* kind = client.avatar().kind;
    const tickwire_property* grade = tickwire_kind_find(kind, "wagon.best.grade");
    EXPECT_STREQ(grade->name, "grade");
    ASSERT_EQ(grade->value_count, 3);
    EXPECT_STREQ(grade->values[2], "royal");
    EXPECT_EQ(&tickwire_kind_find(kind, "wagon")->fields[1].fields[1], grade);

    const tickwire_property* seals = tickwire_kind_find(kind, "wagon.best.seals");
    EXPECT_EQ(seals->type, TICKWIRE_TYPE_LIST);
    EXPECT_EQ(seals->fields[0].type, TICKWIRE_TYPE_INTEGER);
    const tickwire_property* depots = tickwire_kind_find(kind, "depots");
    EXPECT_STREQ(depots->item_kind->properties[0].name, "key");
    EXPECT_EQ(depots->fields[0].fields[0].type, TICKWIRE_TYPE_STRUCT);
    EXPECT_EQ(tickwire_kind_find(kind, "wagon.worst"), nullptr);
}

TEST_F(CValues, ReadsEveryShape) {
    const tickwire_values& trader = client.avatar();
    EXPECT_STREQ(trader.blobs[tickwire_kind_find(trader.kind, "name")->offset].data, "trader 4");
    EXPECT_EQ(trader.blobs[tickwire_kind_find(trader.kind, "depots")->offset].size, 3);
    EXPECT_EQ(vec2_in(trader, "wagon.hitch"), (Vec2{2, -2}));
    EXPECT_EQ(integer_in(trader.record, "account"), INT64_MAX - 4);
    EXPECT_EQ(integer_in(trader.record, "rank"), 2);
    EXPECT_EQ(text_in(trader.record, "rank"), "royal");

    const CRecord item{trader.kind};
    EXPECT_EQ(got<std::int32_t>(tickwire_record_find_key, trader.record, "depots", "south", -1), -1);
    const auto index = got<std::int32_t>(tickwire_record_find_key, trader.record, "depots", "Øst", -1);
    ok(tickwire_record_get_item(trader.record, "depots", index, item));
    EXPECT_EQ(text_in(item, "key"), "Øst");
    EXPECT_EQ(count_in(item, "item"), 2);
    ok(tickwire_record_get_item(item, "item", 1, item));
    EXPECT_EQ(integer_in(item, "item.serial"), INT64_MIN + 9);
    ok(tickwire_record_get_item(item, "item.seals", 1, item));
    EXPECT_EQ(integer_in(item, "item"), -1);
}

TEST_F(CValues, WritesEveryShape) {
    const CRecord crate{item_kind("crates")};
    ok(tickwire_record_set_text(crate, "item.label", "a\0b", 3));
    ok(tickwire_record_set_text(crate, "item.grade", "fine", -1));
    ok(tickwire_record_set_integer(crate, "item.serial", INT64_MIN + 1));
    const CRecord seal{item_kind("wagon.best.seals")};
    ok(tickwire_record_set_integer(seal, "item", -5));
    ok(tickwire_record_add_item(crate, "item.seals", seal));

    const CRecord event{letter_kind()};
    const CRecord depot{item_kind("depots")};
    ok(tickwire_record_set_integer(event, "account", (std::int64_t{1} << 62) + 1));
    set_vec2(event, "wagon.hitch", {1, 2});
    for (const char* key : {"west", "east", "west"}) {
        ok(tickwire_record_set_text(depot, "key", key, -1));
        ok(tickwire_record_add_item(event, "depots", depot));
        ok(tickwire_record_add_item(depot, "item", crate));
    }

    const Record arrived = deliver(event);
    const caravan::Crate expected{{"a\0b", 3}, caravan::Grade::fine, INT64_MIN + 1, 0, {}, {-5}};
    EXPECT_EQ(arrived.get(caravan::depots),
              (caravan::Depots{{"east", {expected}}, {"west", {expected, expected}}}));
    EXPECT_EQ(arrived.get(caravan::account).value, (std::int64_t{1} << 62) + 1);
    EXPECT_EQ(arrived.get(caravan::wagon).hitch, (Vec2{1, 2}));
}

TEST_F(CValues, EditsAListInPlaceAndItsPointersFollow) {
    const char* path = "wagon.best.seals";
    const CRecord event{letter_kind()};
    const CRecord seal{item_kind(path)};
    const auto values = got<tickwire_values>(tickwire_record_values, event.handle());
    for (int value = 1; value <= 4; ++value) {
        ok(tickwire_record_set_integer(seal, "item", value));
        ok(tickwire_record_add_item(event, path, seal));
    }
    ok(tickwire_record_set_item(event, path, 0, seal));
    ok(tickwire_record_erase_items(event, path, 1, 1));

    EXPECT_EQ(values.blobs[tickwire_kind_find(values.kind, path)->offset].size, 3);
    EXPECT_THAT(deliver(event).get(caravan::wagon).best.seals, ElementsAre(4, 3, 4));
}

TEST_F(CValues, RefusesWhatDoesNotFit) {
    const CRecord event{letter_kind()};
    const CRecord crate{item_kind("crates")};
    EXPECT_THAT(tickwire_record_get_item(event, "crates", 0, crate),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "'crates' of 'letter' has 0 items, and none at index 0"));
    EXPECT_THAT(tickwire_record_set_item(event, "crates", -1, crate),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "index -1"));
    EXPECT_THAT(tickwire_record_erase_items(event, "crates", INT32_MAX, 2),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "none at"));
    EXPECT_THAT(tickwire_record_add_item(event, "depots", crate),
                FailsWith(TICKWIRE_ERROR_TYPE, "another kind"));
    EXPECT_THAT(tickwire_record_set_item(event, "depots", 0, crate),
                FailsWith(TICKWIRE_ERROR_TYPE, "is a map"));
    EXPECT_THAT(tickwire_record_add_item(event, "name", crate), FailsWith(TICKWIRE_ERROR_TYPE, "not a list"));
    EXPECT_THAT(tickwire_record_set_integer(event, "wagon", 1),
                FailsWith(TICKWIRE_ERROR_TYPE, "not an integer"));
    EXPECT_THAT(tickwire_record_set_integer(event, "rank", 3),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "cannot hold 3"));
    EXPECT_THAT(tickwire_record_set_text(event, "rank", "odd", -1),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "no value 'odd'"));
    EXPECT_THAT(tickwire_record_set_text(event, "name", std::string(4097, 'x').c_str(), -1),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "the limit is 4096"));
    EXPECT_EQ(deliver(event), Record{letter});
}

TEST_F(CValues, GivesEachRequestOneOutcome) {
    const CRecord args{tickwire_kinds_find(client.room().requests, "echo")};
    ok(tickwire_record_set_integer(args, "account", INT64_MIN));
    for (const char* wish : {"reply", "fail", "ignore"}) {
        ok(tickwire_record_set_text(args, "name", wish, -1));
        got<std::uint32_t>(tickwire_client_request, client.handle, args.handle(), 500'000, client.now());
    }
    match.run_for(1s);

    const std::span outcomes = got_all<tickwire_outcome>(tickwire_client_take_outcomes, client.handle);
    ASSERT_EQ(outcomes.size(), 3U);
    EXPECT_EQ(outcomes[0].reply.kind, client.room().replies.items[0]);
    EXPECT_EQ(integer_in(outcomes[0].reply.record, "account"), INT64_MIN);
    EXPECT_EQ(outcomes[1].type, TICKWIRE_OUTCOME_FAILED);
    EXPECT_STREQ(outcomes[1].message, "as wished");
    EXPECT_EQ(outcomes[2].request, 3U);
    EXPECT_EQ(outcomes[2].type, TICKWIRE_OUTCOME_TIMED_OUT);
    EXPECT_TRUE(got_all<tickwire_outcome>(tickwire_client_take_outcomes, client.handle).empty());
}

}  // namespace
}  // namespace tickwire::testing
