#pragma once

#include <tickwire/math.hpp>
#include <tickwire/schema.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

using Bytes = std::vector<std::byte>;

namespace detail {

template <class T>
inline constexpr bool is_list = false;
template <class Item>
inline constexpr bool is_list<std::vector<Item>> = !std::same_as<Item, std::byte>;

template <class T>
consteval Type type_of() {
    if constexpr (is_list<T>) return type_of<typename T::value_type>();
    if constexpr (std::same_as<T, double>) return Type::scalar;
    if constexpr (std::same_as<T, Vec2>) return Type::vec2;
    if constexpr (std::same_as<T, Vec3>) return Type::vec3;
    if constexpr (std::same_as<T, Angle>) return Type::angle;
    if constexpr (std::same_as<T, Quaternion>) return Type::quaternion;
    if constexpr (std::same_as<T, bool>) return Type::boolean;
    if constexpr (std::integral<T>) return Type::integer;
    if constexpr (std::same_as<T, std::string>) return Type::string;
    if constexpr (std::same_as<T, Bytes>) return Type::bytes;
    return Type{};
}

}  // namespace detail

/// A centimetre if the unit is the metre, about a third of a degree for angles, and about a tenth of a degree
/// for rotations.
[[nodiscard]] constexpr double default_precision(Type type) {
    if (type == Type::angle) return full_turn / 1024;
    if (type == Type::quaternion) return 0.001;
    return type < Type::angle ? 0.01 : 0;
}

/// Declares a property, and is the typed key for reading and writing it:
///
///     constexpr Field<Vec2> position{"position"};
///     const Kind ball{"ball", {position}};
///     entity.set(position, entity.get(position) + Vec2{1, 0});
///
/// T is double, Vec2, Vec3, Angle, Quaternion, an integer, bool, std::string, Bytes, or a std::vector of one
/// of the last four. `Property` describes the members.
template <class T>
struct Field {
    static constexpr Type type = detail::type_of<T>();
    static constexpr bool list = detail::is_list<T>;
    static_assert(type != Type{}, "no property has this type");

    std::string_view name;
    double precision = default_precision(type);
    double min = -unbounded;
    double max = unbounded;
    bool owner_only = false;
    Audience visible_to = Audience::unspecified;
    bool stepped = false;
    std::size_t max_length = 0;

    operator Property() const {
        return {std::string{name}, type,       precision, list,      min, max,
                owner_only,        visible_to, stepped,   max_length};
    }
};

}  // namespace tickwire
