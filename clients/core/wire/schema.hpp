#pragma once

#include "clients/core/wire/fields.hpp"

#include <tickwire/schema.hpp>

/// The messages of schema.proto, which documents their fields.
namespace tickwire::wire {

struct Property {
    std::string name;
    Type type{};
    double precision = 0;
    bool list = false;
    std::optional<double> min;
    std::optional<double> max;
    bool owner_only = false;
};
template <>
inline constexpr auto fields<Property> =
    std::tuple{field(1, &Property::name),      field(2, &Property::type), field(3, &Property::precision),
               field(4, &Property::list),      field(5, &Property::min),  field(6, &Property::max),
               field(7, &Property::owner_only)};

struct Kind {
    std::string name;
    std::vector<Property> properties;
};
template <>
inline constexpr auto fields<Kind> = std::tuple{field(1, &Kind::name), field(2, &Kind::properties)};

struct View {
    double radius = 0;
    std::string position;
    bool z_up = false;
};
template <>
inline constexpr auto fields<View> =
    std::tuple{field(1, &View::radius), field(2, &View::position), field(3, &View::z_up)};

struct Schema {
    std::vector<Kind> entities;
    std::vector<Property> room;
    std::vector<Property> input;
    std::vector<Kind> events;
    std::optional<View> view;
};
template <>
inline constexpr auto fields<Schema> =
    std::tuple{field(1, &Schema::entities), field(2, &Schema::room), field(3, &Schema::input),
               field(4, &Schema::events), field(5, &Schema::view)};

/// The result has not been checked.
[[nodiscard]] tickwire::Schema to_model(const Schema& schema);

}  // namespace tickwire::wire
