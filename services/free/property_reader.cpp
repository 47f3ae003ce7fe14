#include "services/free/property_reader.hpp"

#include "proto/model/free_protocol.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <array>

namespace tickwire::free_game {

using json::Node;

namespace {

constexpr std::size_t max_name_length = limits::name_length - upload::prefix.size();

/// In the order of `Type`.
constexpr std::array<std::string_view, 14> type_names{"scalar",  "vec2",    "vec3",   "angle", "quaternion",
                                                      "integer", "boolean", "string", "bytes", "int64",
                                                      "enum",    "struct",  "list",   "map"};

Property property_of_type(const std::string& name, const Node& spelling) {
    if (spelling.is_array()) spelling.fail(R"(for a list, write {"type": "list", "of": ...})");
    std::string_view word = spelling.text();
    const bool is_list = word.ends_with("[]");
    if (is_list) word.remove_suffix(2);
    const auto found = std::ranges::find(type_names, word);
    spelling.expect(
        found != type_names.end(),
        "one of scalar, vec2, vec3, angle, quaternion, integer, boolean, string, bytes, int64, enum, "
        "struct, list and map");
    const auto type = static_cast<Type>(found - type_names.begin() + 1);
    if (is_list && (type < Type::integer || type > Type::bytes)) {
        spelling.fail(
            R"(only integer, boolean, string and bytes can be lists with []: write {"type": "list", "of": ")" +
            std::string{word} + "\"}");
    }
    return {.name = name, .type = type, .precision = default_precision(type), .list = is_list};
}

/// The key that an enum, struct, list or map needs beside "type". Empty for any other type.
std::string_view part_of(const Property& property) {
    if (property.has_items()) return "of";
    if (property.type == Type::structure) return "fields";
    return property.type == Type::enumeration ? "values" : "";
}

double read_bound(const Node& bound, const Property& property) {
    if (property.type == Type::integer && !property.list) return bound.whole_number(-largest, largest);
    if (property.type > Type::vec3) bound.fail("only a scalar, vec2, vec3 or integer has bounds");
    return bound.number(-largest, largest);
}

void read_numbers(const Node& node, Property& property) {
    node.allow_only({"type", "precision", "min", "max", "ownerOnly", "stepped", "maxLength"});
    if (const auto precision = node.find("precision")) {
        if (!property.is_continuous())
            precision->fail("only the types from scalar to quaternion have a precision");
        property.precision = precision->number(smallest, property.type > Type::vec3 ? 1 : 1e9);
    }
    if (const auto min = node.find("min")) property.min = read_bound(*min, property);
    if (const auto max = node.find("max")) property.max = read_bound(*max, property);
    if (property.min > property.max) node.fail("min is above max");
}

std::vector<std::string> read_enum_values(const Node& node) {
    const std::vector<Node> items = node.items();
    if (items.empty() || items.size() > limits::enum_values)
        node.fail("an enum has 1 to " + std::to_string(limits::enum_values) + " values");
    std::vector<std::string> values;
    for (const Node& item : items) {
        item.expect(is_valid_name(item.text()), "1 to 64 of A-Z, a-z, 0-9, _ and -");
        if (std::ranges::count(values, item.text()) > 0) item.fail("the value is used twice");
        values.emplace_back(item.text());
    }
    return values;
}

void read_part(const Node& node, std::size_t depth, Property& property) {
    node.allow_only({"type", part_of(property), "ownerOnly", "stepped", "maxLength"});
    const Node part = node.at(part_of(property));
    if (property.type == Type::enumeration) {
        property.values = read_enum_values(part);
    } else if (depth == limits::nesting) {
        node.fail("structs, lists and maps nest at most " + std::to_string(limits::nesting) + " deep");
    } else if (property.has_items()) {
        property.fields.emplace_back(read_property(part, depth + 1)).name.clear();
    } else {
        for (const Node& field : named_members(part, limits::properties_per_kind))
            property.fields.push_back(read_property(field, depth + 1));
        if (property.fields.empty()) part.fail("a struct needs a field");
    }
}

std::size_t read_max_length(const Node& node, const Property& property) {
    if (!property.is_blob()) node.fail("only a string, bytes, list or map has a maxLength");
    const std::size_t most =
        property.list || property.has_items() ? limits::longest_list : limits::longest_string;
    return static_cast<std::size_t>(node.whole_number(1, static_cast<double>(most)));
}

}  // namespace

std::vector<Node> named_members(const Node& node, std::size_t most) {
    std::vector<Node> members = node.members();
    if (members.size() > most) node.fail("there may be at most " + std::to_string(most));
    for (const Node& member : members) {
        const std::string& name = member.key();
        if (!is_valid_name(name) || name.size() > max_name_length || name.starts_with('_')) {
            member.fail("a name is 1 to " + std::to_string(max_name_length) +
                        " of A-Z, a-z, 0-9, _ and -, and does not begin with _");
        }
    }
    return members;
}

Property read_property(const Node& node, std::size_t depth) {
    if (!node.is_object()) {
        Property property = property_of_type(node.key(), node);
        if (const std::string part{part_of(property)}; !part.empty())
            node.fail(R"(write {"type": ")" + std::string{node.text()} + "\", \"" + part + "\": ...}");
        return property;
    }
    if (!node.find("type"))
        node.fail(R"("type" is missing. For a struct, write {"type": "struct", "fields": {...}})");

    Property property = property_of_type(node.key(), node.at("type"));
    part_of(property).empty() ? read_numbers(node, property) : read_part(node, depth, property);
    if (const auto stepped = node.find("stepped")) property.stepped = stepped->boolean();
    if (const auto length = node.find("maxLength")) property.max_length = read_max_length(*length, property);
    if (const auto owner_only = node.find("ownerOnly")) {
        property.owner_only = owner_only->boolean();
        if (property.owner_only && depth > 0)
            owner_only->fail("only a whole property can be ownerOnly, not a field or an item");
    }
    return property;
}

}  // namespace tickwire::free_game
