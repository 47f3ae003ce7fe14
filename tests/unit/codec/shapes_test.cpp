#include "proto/mapping/mapping.hpp"
#include "proto/model/audience.hpp"
#include "tests/support/caravan.hpp"

#include <tickwire/v1/host.pb.h>

#include <gmock/gmock.h>

namespace tickwire::testing::caravan {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using Items = std::vector<std::string>;

auto is_misuse(const std::string& message) {
    return ::testing::ThrowsMessage<std::logic_error>(HasSubstr(message));
}

std::string message_of(const auto& checked) {
    return check(checked).value_or(Error{"none"}).message;
}

Record received(const Record& record) {
    return dequantize(record.kind(), quantize(record)).value();
}

Items& items_of(std::span<Blob> blobs, const Kind& kind, std::string_view property) {
    return std::get<Items>(blobs[kind.find(property)->offset]);
}

TEST(Shapes, LayAStructOutAsColumnsThatInheritItsDeclarations) {
    const Kind kind{"cart",
                    {name, Field<Wagon>{.name = "wagon", .visible_to = Audience::group, .stepped = true}}};
    std::vector<std::string> names;
    for (const Kind::Slot& slot : kind.slots()) names.push_back(slot.name);

    EXPECT_THAT(
        names, ElementsAre("name", "wagon.hitch", "wagon.best.label", "wagon.best.grade", "wagon.best.serial",
                           "wagon.best.weight", "wagon.best.stops", "wagon.best.seals", "wagon.tilt"));
    EXPECT_EQ(kind.properties().size(), 2U);
    EXPECT_EQ(kind.find("wagon.best.weight")->audience(), Audience::group);
    EXPECT_FALSE(kind.find("wagon.hitch")->is_smoothed());
    EXPECT_TRUE(trader().find("wagon.hitch")->is_smoothed());
}

TEST(Shapes, AreReadAsTheyWereSetAndAsTheyWereSent) {
    const Record record = loaded(7);

    EXPECT_EQ(record.get(wagon), (Wagon{{3.5, -2}, crate(7)}));
    EXPECT_EQ(record.get(Field<Int64>{"wagon.best.serial"}), INT64_MIN + 7);
    EXPECT_THAT(record.get(crates), ElementsAre(crate(8), crate(9)));
    EXPECT_EQ(record.get(depots),
              (Depots{{"", {}}, {"north", {crate(10)}}, {"Øst", {crate(11), crate(12)}}}));
    EXPECT_EQ(record.get(account), INT64_MAX - 7);
    EXPECT_EQ(record.get(rank), Grade::royal);
    EXPECT_EQ(received(record), record);
}

TEST(Shapes, RoundAndClampTheNumbersOfItemsOnlyWhenSent) {
    Record record{trader()};
    const Crate heavy{.weight = 500, .stops = {{0.123, 0}}};
    record.set(depots, "far", {heavy});

    EXPECT_THAT(record.get(depots, "far"), Optional(ElementsAre(heavy)));
    EXPECT_THAT(received(record).get(depots, "far"),
                Optional(ElementsAre(Crate{.weight = 100, .stops = {{0.12, 0}}})));
    EXPECT_EQ(as_received(record), received(record));
}

TEST(Shapes, LetOneItemOfAListChange) {
    constexpr Field<std::vector<int>> plain{"plain"};
    Record record{Kind{crates, plain}};
    for (int i = 0; i < 3; ++i) {
        record.append(crates, crate(i));
        record.append(plain, i);
    }
    record.set(crates, 2, crate(9));
    record.set(plain, 2, 9);
    record.erase(crates, 0);
    record.erase(plain, 0);

    EXPECT_THAT(record.get(crates), ElementsAre(crate(1), crate(9)));
    EXPECT_THAT(record.get(plain), ElementsAre(1, 9));
    EXPECT_EQ(record.get(crates, 1), crate(9));
    EXPECT_EQ(record.get(plain, 1), 9);
    EXPECT_EQ(record.size(crates), 2U);
    EXPECT_THAT([&] { return record.get(crates, 2); },
                is_misuse("'crates' has 2 items, and none at index 2"));
    EXPECT_THAT([&] { record.erase(plain, SIZE_MAX); }, is_misuse("'plain' has 2 items"));
}

TEST(Shapes, KeepAMapInOrderOfItsKeys) {
    constexpr Field<std::map<std::string, int>> scores{"scores"};
    Record record{Kind{scores}};
    for (const char* key : {"m", "é", "a", "z", "m"})
        record.set(scores, key, static_cast<int>(record.size(scores)));

    EXPECT_TRUE(record.erase(scores, "z"));
    EXPECT_FALSE(record.erase(scores, "z"));
    EXPECT_EQ(record.get(scores, "b"), std::nullopt);
    EXPECT_EQ(record.get(scores), (std::map<std::string, int>{{"a", 2}, {"m", 4}, {"é", 1}}));
    EXPECT_EQ(message_of(record), "none");
}

TEST(Shapes, AreReadByNameFromAKindThatAnotherLanguageDeclared) {
    const Property grade{.name = "grade", .type = Type::enumeration, .values = {"rotten", "royal", "plain"}};
    const Property integers{.name = "seals", .type = Type::list, .fields = {Field<int>{""}}};
    const Property item{.type = Type::structure, .fields = {Field<bool>{"extra"}, integers, grade}};
    Record record{Kind{Property{.name = "crates", .type = Type::list, .fields = {item}}, integers, grade}};
    v1::Record message;
    for (const double number : {1, 1}) message.add_numbers(number);
    v1::Record seal;
    seal.add_numbers(5);
    message.add_blobs()->mutable_strings()->add_items(seal.SerializeAsString());
    items_of(record.blobs(), record.kind(), "crates") = {message.SerializeAsString()};
    record.set(Field<std::vector<int>>{"seals"}, {3, 4});

    EXPECT_THAT(record.get(crates), ElementsAre(Crate{.grade = Grade::royal, .seals = {5}}));
    EXPECT_THAT(received(record).get(Field<std::vector<int>>{"seals"}), ElementsAre(3, 4));
    EXPECT_EQ(record.get(Field<Grade>{"grade"}), Grade::plain) << "an unknown name reads as the first";
    EXPECT_THAT([&] { record.set(Field<Grade>{"grade"}, Grade::fine); },
                is_misuse("'grade' has no value 'fine'"));
    EXPECT_THAT([&] { record.append(crates, {}); }, is_misuse("there is no property 'label'"));
    EXPECT_THAT([&] { return record.get(Field<std::vector<Vec2>>{"seals"}); }, is_misuse("has another type"));
}

TEST(Shapes, EncodeItemsAsLibprotobufDoes) {
    Record record{trader()};
    Crate item = crate(4);
    item.label.assign(300, 'x');
    record.set(crates, {item});
    Quantized sent = quantize(record);
    const std::string& exact = items_of(record.blobs(), record.kind(), "crates")[0];
    const std::string& quantized = items_of(sent.blobs, record.kind(), "crates")[0];

    const v1::Record message = parse<v1::Record>(exact).value();
    EXPECT_THAT(message.numbers(), ElementsAre(1, -0x1p31, 4, 2));
    EXPECT_EQ(message.blobs(0).data(), item.label);
    EXPECT_EQ(message.SerializeAsString(), exact);
    const v1::Values values = parse<v1::Values>(quantized).value();
    EXPECT_THAT(values.numbers(), ElementsAre(1, INT32_MIN, 4, 4));
    EXPECT_THAT(parse<v1::Values>(values.blobs(1).strings().items(0))->numbers(), ElementsAre(100, 100));
    EXPECT_EQ(values.SerializeAsString(), quantized);
}

TEST(Shapes, RefuseAnItemThatIsCutShortOrOutOfOrder) {
    const Record whole = loaded(1);
    const Kind& kind = whole.kind();
    Record exact = whole;
    std::string& bytes = items_of(exact.blobs(), kind, "depots")[1];
    while (!bytes.empty()) {
        bytes.pop_back();
        ASSERT_EQ(message_of(exact), "property 'depots[1]' of 'trader' is malformed") << bytes.size();
    }
    EXPECT_THAT([&] { return exact.get(depots); }, is_misuse("malformed"));

    Quantized sent = quantize(whole);
    for (std::string& item = items_of(sent.blobs, kind, "depots")[1]; !item.empty();) {
        item.pop_back();
        ASSERT_FALSE(dequantize(kind, sent)) << item.size();
    }

    exact = whole;
    Items& entries = items_of(exact.blobs(), kind, "depots");
    entries[2] = entries[1];
    EXPECT_THAT(message_of(exact), HasSubstr("'depots[north]' of 'trader' is not in ascending order"));
    EXPECT_FALSE(dequantize(kind, quantize(exact)));
}

TEST(Shapes, BringAnEnumAndAnInt64FromAClientIntoRange) {
    const Record record = dequantize(Kind{rank, account}, {{99, INT64_MAX, -5}}).value();
    EXPECT_EQ(record.get(rank), Grade::royal);
    EXPECT_EQ(record.get(account), std::int64_t{INT32_MAX} << 32);
    EXPECT_EQ(message_of(record), "none");
}

TEST(Shapes, HoldTenThousandItemsAndAStringOf64KiB) {
    Record record{trader()};
    std::vector<Crate> many;
    for (int i = 0; i < 10'000; ++i) many.push_back(crate(i));
    many[9'999].label.assign(65'536, 'x');
    record.set(crates, many);
    EXPECT_EQ(received(record).get(crates), many);

    many[9'999].label += 'x';
    record.set(crates, 9'999, many[9'999]);
    EXPECT_EQ(
        message_of(record),
        "property 'crates[9999].label' of 'trader' is too large: it has 65537 bytes, and the limit is 65536");
}

TEST(Shapes, TakeTheirLimitsFromMaxLength) {
    const auto with = []<class T>(const Field<T>& field, std::size_t size) {
        Record record{Kind{field}};
        record.set(field, T(size, typename T::value_type{}));
        return message_of(record);
    };
    using Integers = std::vector<int>;
    EXPECT_EQ(with(Field<Integers>{"v"}, 300),
              "property 'v' is too large: it has 300 items, and the limit is 256");
    EXPECT_EQ(with(Field<Integers>{.name = "v", .max_length = 300}, 300), "none");
    EXPECT_THAT(with(Field<std::vector<Vec2>>{.name = "v", .max_length = 2}, 3), HasSubstr("the limit is 2"));
    EXPECT_THAT(with(Field<std::string>{"v"}, 4097), HasSubstr("4097 bytes, and the limit is 4096"));
    EXPECT_EQ(with(Field<std::string>{.name = "v", .max_length = 1 << 20}, 1 << 20), "none");
}

TEST(Integers, AreExactInMemoryAndAnErrorWhereTheyWouldBeSent) {
    constexpr Field<std::int64_t> id{"id"};
    constexpr Field<std::uint64_t> seed{.name = "seed", .max = 1000};
    Record record{Kind{id, seed}};
    record.set(seed, UINT64_MAX - 1);
    EXPECT_EQ(record.get(seed), UINT64_MAX - 1);
    EXPECT_EQ(received(record).get(seed), 1000U) << "a declared max clamps it";

    for (const std::int64_t wide : {std::int64_t{76561198012345679}, INT64_MIN + 1, limits::integer + 1}) {
        record.set(id, wide);
        EXPECT_EQ(Record{record}.get(id), wide);
        EXPECT_THAT(message_of(record),
                    HasSubstr("'id' is beyond the 2^53 - 1 that an integer can send: declare it as Int64"));
    }
    record.numbers()[0] = 5;
    EXPECT_EQ(record.get(id), 5);
    EXPECT_EQ(message_of(record), "none");

    constexpr Field<std::map<std::string, std::int64_t>> ids{"ids"};
    EXPECT_THAT([&] { Record{Kind{ids}}.set(ids, "a", 76561198012345679); }, is_misuse("Int64"));
}

TEST(Record, FindsAFieldThatWasRenamed) {
    Field<std::string> renamed{"other"};
    renamed.name = "name";
    EXPECT_EQ(loaded(2).get(renamed), "trader 2");
}

TEST(Schema, NamesAMistakeInAShape) {
    const auto in_entity = [](const Property& property) {
        return message_of(Schema{.entities = {{"e", {property}}}});
    };
    Property deep = Field<Vec2>{"v"};
    for (std::size_t i = 0; i < limits::nesting; ++i)
        deep = {.name = "v", .type = Type::map, .fields = {deep}};
    const Property secret = Field<int>{.name = "gold", .visible_to = Audience::group};

    EXPECT_EQ(in_entity(deep), "none");
    EXPECT_THAT(in_entity({.name = "v", .type = Type::structure, .fields = {deep}}),
                HasSubstr("nest at most 8 deep"));
    EXPECT_EQ(in_entity({.name = "v", .type = Type::structure, .fields = {name, name}}),
              "entity 'e', property 'v.name': the name is used twice");
    EXPECT_THAT(in_entity({.name = "v", .type = Type::list}), HasSubstr("needs one type for its items"));
    EXPECT_THAT(in_entity({.name = "v", .type = Type::enumeration, .values = {"a", "a"}}),
                HasSubstr("a value twice"));
    EXPECT_THAT(in_entity(Field<std::vector<Vec2>>{"v", 0}), HasSubstr("'v.item': the precision"));
    EXPECT_THAT(in_entity(Field<std::string>{.name = "v", .max_length = (1 << 20) + 1}),
                HasSubstr("at most 1048576"));
    EXPECT_THAT(in_entity(Field<Int64>{.name = "v", .min = 0}), HasSubstr("has no min or max"));

    EXPECT_EQ(in_entity(secret), "none");
    EXPECT_THAT(in_entity({.name = "v", .type = Type::structure, .fields = {secret}}),
                HasSubstr("only an entity's"));
    EXPECT_THAT(message_of(Schema{.room = {secret}}), HasSubstr("only an entity's"));
    EXPECT_THAT(message_of(Schema{.requests = {{{"buy", {}}, {secret}}}}), HasSubstr("the reply to 'buy'"));
    EXPECT_THAT(message_of(Schema{.events = {{"hit", {}, Audience::owner}}}),
                HasSubstr("only a kind of entity"));
    const Kind hidden{"e", {Field<Vec2>{.name = "position", .visible_to = Audience::can_see}}};
    EXPECT_THAT(message_of(Schema{.entities = {hidden}, .view = {5}}), HasSubstr("that all may see"));
}

TEST(Schema, NamesWhatAClientOfTheFirstReleaseCannotBeServed) {
    const Kind served{"e",
                      {Field<Vec2>{.name = "position", .stepped = true},
                       Field<std::string>{.name = "secret", .visible_to = Audience::owner, .max_length = 20}},
                      Audience::everyone};
    EXPECT_EQ(newer_feature_in({.entities = {served}, .requests = {{{"buy", {crates}}}}}), std::nullopt);
    EXPECT_TRUE(served.slots()[1].owner_only);

    EXPECT_EQ(newer_feature_in({.room = {depots}}), "a map (property 'depots')");
    EXPECT_EQ(newer_feature_in({.input = {Field<Bytes>{.name = "v", .max_length = 4097}}}),
              "a longer value (property 'v')");
    EXPECT_EQ(newer_feature_in({.entities = {{"e", {}, Audience::owner}}}),
              "a restricted audience (entity 'e')");
    EXPECT_EQ(newer_feature_in({.view = {.radius = 1, .strict = true}}), "a strict view");
}

}  // namespace
}  // namespace tickwire::testing::caravan
