#include "services/cli/tools/watch.hpp"

#include <gtest/gtest.h>

namespace tickwire {
namespace {

constexpr Field<Vec2> position{"position"};
constexpr Field<Vec3> place{"place", 0.001};
constexpr Field<std::string> label{"label"};

std::string row_of(const Entity& entity) {
    return csv_rows({.entities = {entity}}, Duration{16'667});
}

std::string row_labelled(const std::string& text) {
    Entity entity{7, Kind{position, label}};
    entity.set(label, text);
    return row_of(entity);
}

TEST(Watch, PrintsThePositionOrElseTheFirstVector) {
    Entity both{1, Kind{place, position}};
    both.set(position, {1.5, -2});
    Entity solid{2, Kind{Field<double>{"position"}, place, Field<int>{"label"}}};
    solid.set(place, {3, 4, 5});

    EXPECT_EQ(row_of(both), "16.667,1,1.5000,-2.0000\n");
    EXPECT_EQ(row_of(solid), "16.667,2,3.00000,4.00000\n");
    EXPECT_EQ(row_of({3, Kind{label}}), "");
}

TEST(Watch, KeepsALabelAsText) {
    const std::vector<std::pair<std::string, std::string>> cells{
        {"", "7"},          {"Zoë", "Zoë"},      {"a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""},
        {"-12", "-12"},     {"-1+A1", "'-1+A1"}, {"=A1", "'=A1"},
        {"\t@A1", "' @A1"}, {"\x1B[2J", " [2J"},
    };
    for (const auto& [text, cell] : cells)
        EXPECT_EQ(row_labelled(text), "16.667," + cell + ",0.0000,0.0000\n");
}

}  // namespace
}  // namespace tickwire
