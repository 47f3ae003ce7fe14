// Runs tests/vectors/prediction.json on a C++ World. The tests of the TypeScript host run the same file.

#include "proto/codec/quantize.hpp"
#include "proto/rules/world_state.hpp"

#include <gmock/gmock.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_to.hpp>

#include <algorithm>
#include <fstream>
#include <map>
#include <utility>

namespace tickwire::testing {
namespace {

namespace json = boost::json;

json::array prediction_vectors(std::string_view subject) {
    std::ifstream file{VECTORS_FOLDER "/prediction.json"};
    return json::parse(file).at(subject).as_array();
}

Cause cause_of(const json::value& call) {
    return {call.at("stamp").to_number<Frame>(), call.at("player").to_number<PlayerId>()};
}

Property property_of(const json::object& described) {
    const std::map<std::string, Type> types{{"scalar", Type::scalar},
                                            {"vec2", Type::vec2},
                                            {"vec3", Type::vec3},
                                            {"angle", Type::angle},
                                            {"quaternion", Type::quaternion},
                                            {"integer", Type::integer}};
    Property property{.name = "value", .type = types.at(described.at("type").as_string().c_str())};
    for (const auto& [key, number] :
         {std::pair{"precision", &property.precision}, {"min", &property.min}, {"max", &property.max}}) {
        if (described.contains(key)) *number = described.at(key).to_number<double>();
    }
    return property;
}

TEST(PredictionVectors, RandomNumbers) {
    for (const json::value& vector : prediction_vectors("random")) {
        SCOPED_TRACE(json::serialize(vector));
        WorldState state{{}, {.seed = vector.at("seed").to_number<std::uint32_t>()}, {}};
        const json::string& call = vector.at("call").as_string();
        state.begin_frame(call == "input" ? 1 : cause_of(vector).stamp);
        if (call != "create")
            state.set_cause(call == "elsewhere" ? std::nullopt : std::optional{cause_of(vector)});
        for (const json::value& draw : vector.at("draws").as_array())
            EXPECT_EQ(state.world().random() * 0x1p32, draw.to_number<double>());
    }
}

TEST(PredictionVectors, StepIds) {
    const Kind bullet = Kind{"bullet", {}}.predicted();
    for (const json::value& vector : prediction_vectors("ids")) {
        SCOPED_TRACE(vector.at("name").as_string().c_str());
        WorldState state{{.entities = {bullet}}, {}, {}};
        for (const json::value& call : vector.at("calls").as_array()) {
            state.set_cause(cause_of(call));
            const json::value* skipped = call.as_object().if_contains("skipped");
            for (auto left = skipped != nullptr ? skipped->as_int64() : 0; left > 0; --left)
                state.world().spawn(bullet);
            for (const json::value& id : call.at("ids").as_array())
                EXPECT_EQ(state.world().spawn(bullet).id(), id.to_number<EntityId>());
        }
    }
}

TEST(PredictionVectors, Rounding) {
    for (const json::value& vector : prediction_vectors("rounding")) {
        SCOPED_TRACE(json::serialize(vector));
        const Kind probe = Kind{"probe", {property_of(vector.at("property").as_object())}}.predicted();
        WorldState state{{.entities = {probe}}, {}, {}};
        Entity& entity = state.world().spawn(probe);
        std::ranges::copy(json::value_to<std::vector<double>>(vector.at("numbers")),
                          entity.numbers().begin());
        state.round_predicted();
        // These are text, because Boost's parser can miss a number's last bit.
        std::vector<double> expected;
        for (const json::value& text : vector.at("rounded").as_array())
            expected.push_back(std::stod(text.as_string().c_str()));
        EXPECT_THAT(std::as_const(entity).numbers(), ::testing::ElementsAreArray(expected));
    }
}

TEST(PredictionVectors, ARoundedRotationReachesClientsWithTheSameBits) {
    constexpr Field<Quaternion> rotation{"rotation"};
    const Kind probe = Kind{"probe", {rotation}}.predicted();
    WorldState state{{.entities = {probe}}, {}, {}};
    Entity& entity = state.world().spawn(probe);
    const auto any = [&] { return state.world().random() - 0.5; };
    for (int count = 0; count < 1000; ++count) {
        entity.set(rotation, normalized({any(), any(), any(), any()}));
        state.round_predicted();
        ASSERT_EQ(as_received(entity).get(rotation), entity.get(rotation));
    }
}

}  // namespace
}  // namespace tickwire::testing
