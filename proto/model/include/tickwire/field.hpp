#pragma once

#include <tickwire/math.hpp>
#include <tickwire/schema.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace tickwire {

using Bytes = std::vector<std::byte>;

/// How a record stores a value whose size varies: a string or bytes, a plain list of integers or bools, or a
/// list of strings. The last also holds the encoded items of any other list, and of a map.
using Blob = std::variant<std::string, std::vector<std::int64_t>, std::vector<std::string>>;

/// An integer whose 64 bits all reach clients. It is a `bigint` in TypeScript, where any other integer is a
/// `number`, and so must be within 2^53 - 1 of zero.
struct Int64 {
    constexpr Int64(std::int64_t integer = 0) : value(integer) {}
    constexpr operator std::int64_t() const { return value; }

    std::int64_t value;
};

namespace detail {

template <class T>
inline constexpr bool is_list = false;
template <class Item>
inline constexpr bool is_list<std::vector<Item>> = !std::same_as<Item, std::byte>;

template <class T>
inline constexpr bool is_map = false;
template <class Item>
inline constexpr bool is_map<std::map<std::string, Item>> = true;
template <class Item>
inline constexpr bool is_map<std::map<std::string, Item, std::less<>>> = true;

template <class T>
concept DeclaredStruct = requires { T::members; };

template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { names_of(value); };

/// The types that a plain list can hold.
template <class T>
concept PlainItem = std::integral<T> || std::same_as<T, std::string> || std::same_as<T, Bytes>;

template <class T>
concept PlainList = is_list<T> && PlainItem<typename T::value_type>;

/// The type of a list's or a map's items.
template <class T>
struct ItemOf : std::type_identity<typename T::value_type> {};
template <class T>
    requires is_map<T>
struct ItemOf<T> : std::type_identity<typename T::mapped_type> {};
template <class T>
using Item = typename ItemOf<T>::type;

template <class T>
consteval Type type_of() {
    if constexpr (PlainList<T>) return type_of<Item<T>>();
    if constexpr (is_list<T>) return Type::list;
    if constexpr (is_map<T>) return Type::map;
    if constexpr (std::same_as<T, double> || std::same_as<T, float>) return Type::scalar;
    if constexpr (std::same_as<T, Vec2>) return Type::vec2;
    if constexpr (std::same_as<T, Vec3>) return Type::vec3;
    if constexpr (std::same_as<T, Angle>) return Type::angle;
    if constexpr (std::same_as<T, Quaternion>) return Type::quaternion;
    if constexpr (std::same_as<T, bool>) return Type::boolean;
    if constexpr (std::integral<T>) return Type::integer;
    if constexpr (std::same_as<T, std::string>) return Type::string;
    if constexpr (std::same_as<T, Bytes>) return Type::bytes;
    if constexpr (std::same_as<T, Int64>) return Type::int64;
    if constexpr (NamedEnum<T>) return Type::enumeration;
    if constexpr (DeclaredStruct<T>) return Type::structure;
    return Type{};
}

/// The type at the bottom of any lists and maps.
template <class T>
consteval Type innermost_type_of() {
    if constexpr (is_list<T> || is_map<T>) return innermost_type_of<Item<T>>();
    return type_of<T>();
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
/// T is double, float, Vec2, Vec3, Angle, Quaternion, an integer, Int64, bool, std::string, Bytes, a struct
/// that lists its `Member`s, an enum with names, or a std::vector or std::map<std::string, ...> of any of
/// these. An enum's values count from 0, and a function beside it gives their names:
///
///     constexpr auto names_of(Rarity) { return std::array{"common", "rare"}; }
///
/// `Property` describes the members. Of a list or map, `precision`, `min` and `max` describe the items.
template <class T>
struct Field {
    static constexpr Type type = detail::type_of<T>();
    static constexpr bool list = detail::PlainList<T>;
    static_assert(
        detail::innermost_type_of<T>() != Type{},
        "no property has this type. Use double, float, Vec2, Vec3, Angle, Quaternion, an integer, "
        "Int64, bool, std::string, Bytes, std::vector<T> or std::map<std::string, T>. A struct needs "
        "`static constexpr std::tuple members{Member{&S::x, \"x\"}, ...};`, and an enum needs "
        "`constexpr auto names_of(E) { return std::array{\"first\", ...}; }` beside it");

    std::string_view name;
    double precision = default_precision(detail::innermost_type_of<T>());
    double min = -unbounded;
    double max = unbounded;
    bool owner_only = false;
    Audience visible_to = Audience::unspecified;
    bool stepped = false;
    std::size_t max_length = 0;
    /// Leave this out: it lets a record find the field without a search.
    std::uint32_t hash = detail::hash_of(name);

    operator Property() const {
        Property property{std::string{name}, type,       precision, list,      min, max,
                          owner_only,        visible_to, stepped,   max_length};
        if constexpr (type == Type::list || type == Type::map) {
            property.fields.push_back(Field<detail::Item<T>>{"", precision, min, max});
            property.precision = 0;
            property.min = -unbounded;
            property.max = unbounded;
        } else if constexpr (type == Type::structure) {
            std::apply([&](const auto&... member) { (property.fields.push_back(member.field), ...); },
                       T::members);
        } else if constexpr (type == Type::enumeration) {
            for (const std::string_view value : names_of(T{})) property.values.emplace_back(value);
        }
        return property;
    }
};

/// One member of a struct that a `Field` can hold. The struct lists them after declaring them:
///
///     struct Item {
///         std::string name;
///         int count = 0;
///
///         static constexpr std::tuple members{Member{&Item::name, "name"},
///                                             Member{&Item::count, {.name = "count", .max = 99}}};
///     };
template <class Struct, class T>
struct Member {
    constexpr Member(T Struct::* member, std::type_identity_t<Field<T>> as) : pointer(member), field(as) {}
    constexpr Member(T Struct::* member, const char* name) : pointer(member), field{name} {}

    T Struct::* pointer;
    Field<T> field;
};

}  // namespace tickwire
