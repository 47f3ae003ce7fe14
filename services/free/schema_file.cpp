#include "services/free/schema_file.hpp"

#include "services/free/json.hpp"
#include "services/runtime/parse_file.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <array>

namespace tickwire::free_game {

using json::Node;

namespace {

constexpr int newest_version = 1;
constexpr std::size_t max_file_mebibytes = 1;
constexpr double max_capacity = 1000;
/// The range of a bound, a speed or a radius.
constexpr double largest = 1e15;
constexpr double smallest = 1e-9;
/// Each kind of entity also takes up a kind of event, for its uploads.
constexpr std::size_t max_kinds = limits::kinds / 2;
constexpr std::size_t max_properties = limits::properties_per_kind - added_to_upload.size();
constexpr std::size_t max_name_length = limits::name_length - upload::prefix.size();

/// In the order of `Type`.
constexpr std::array<std::string_view, 9> type_names{"scalar",  "vec2",    "vec3",   "angle", "quaternion",
                                                     "integer", "boolean", "string", "bytes"};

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

Property property_of_type(const std::string& name, const Node& spelling) {
    std::string_view word = spelling.text();
    const bool is_list = word.ends_with("[]");
    if (is_list) word.remove_suffix(2);
    const auto found = std::ranges::find(type_names, word);
    spelling.expect(found != type_names.end(),
                    "one of scalar, vec2, vec3, angle, quaternion, integer, boolean, string and bytes");
    const auto type = static_cast<Type>(found - type_names.begin() + 1);
    Property property{.name = name, .type = type, .precision = default_precision(type), .list = is_list};
    if (is_list && property.is_smoothed())
        spelling.fail("only integer, boolean, string and bytes can be lists");
    return property;
}

double read_bound(const Node& bound, const Property& property) {
    if (property.type == Type::integer && !property.list) return bound.whole_number(-largest, largest);
    if (property.type > Type::vec3) bound.fail("only a scalar, vec2, vec3 or integer has bounds");
    return bound.number(-largest, largest);
}

Property read_property(const Node& node) {
    if (!node.is_object()) return property_of_type(node.key(), node);

    node.allow_only({"type", "precision", "min", "max", "ownerOnly"});
    Property property = property_of_type(node.key(), node.at("type"));
    if (const auto precision = node.find("precision")) {
        if (!property.is_smoothed())
            precision->fail("only the types from scalar to quaternion have a precision");
        property.precision = precision->number(smallest, property.type > Type::vec3 ? 1 : 1e9);
    }
    if (const auto min = node.find("min")) property.min = read_bound(*min, property);
    if (const auto max = node.find("max")) property.max = read_bound(*max, property);
    if (property.min > property.max) node.fail("min is above max");
    if (const auto owner_only = node.find("ownerOnly")) property.owner_only = owner_only->boolean();
    return property;
}

/// `added` names the property that the server appends, which the file may not declare.
std::vector<Property> read_properties(const Node& node, std::string_view added) {
    std::vector<Property> properties;
    for (const Node& member : named_members(node, max_properties)) {
        const std::string& name = member.key();
        if (name == added || name == "id" || name == "kind" || name == "teleports")
            member.fail("Tickwire has a property of this name already");
        properties.push_back(read_property(member));
    }
    return properties;
}

KindRules read_kind(const Node& node) {
    node.allow_only({"properties", "maxPerPlayer", "topSpeed"});
    const auto most = node.find("maxPerPlayer");
    const auto speed = node.find("topSpeed");
    KindRules kind{node.key(), read_properties(node.at("properties"), owner.name),
                   most ? static_cast<std::size_t>(most->whole_number(1, max_slots)) : 1,
                   speed ? speed->number(smallest, largest) : unbounded};
    if (speed && find_position(kind.entity) == nullptr)
        speed->fail("needs a vec2 or vec3 property named \"position\"");
    return kind;
}

std::vector<KindRules> read_kinds(const Node& node) {
    std::vector<KindRules> kinds;
    std::size_t slots = 0;
    for (const Node& member : named_members(node, max_kinds))
        slots += kinds.emplace_back(read_kind(member)).max_per_player;
    if (kinds.empty()) node.fail("there must be at least one kind");
    if (slots > max_slots) {
        node.fail("maxPerPlayer adds up to " + std::to_string(slots) + ", and may be at most " +
                  std::to_string(max_slots) + " in all");
    }
    return kinds;
}

Kind read_event(const Node& node) {
    std::vector<Property> properties = read_properties(node, sender.name);
    for (const Property& property : properties) {
        if (property.owner_only) node.at(property.name).fail("only an entity's properties can be ownerOnly");
    }
    properties.push_back(sender);
    return {node.key(), properties};
}

View read_view(const Node& node) {
    node.allow_only({"radius", "zUp"});
    const auto z_up = node.find("zUp");
    return {.radius = node.at("radius").number(smallest, largest), .z_up = z_up && z_up->boolean()};
}

/// Runs first, since a newer file may have keys that this version does not know.
void check_version(const Node& root) {
    const auto version = root.find("version");
    if (!version) root.fail("\"version\": 1 is missing");
    if (version->whole_number(1, largest) > newest_version)
        version->fail("the file is for a newer Tickwire; this one reads version " +
                      std::to_string(newest_version));
}

/// A state beyond the protocol's size limit closes the room, which no player should be able to cause.
void check_fits(const Rules& rules, const Node& root) {
    constexpr std::size_t bytes_around_entity = 32;
    std::size_t per_player = 0;
    for (const KindRules& kind : rules.kinds) {
        const std::size_t bytes = bytes_around_entity + max_wire_size(Record{kind.entity}) +
                                  (kind.entity.blob_count() > 0 ? max_blob_bytes : 0);
        // The owner is sent a second, exact copy of its viewpoint, and of entities with ownerOnly properties.
        const bool is_copied =
            rules.view.radius > 0 || std::ranges::any_of(kind.entity.slots(), &Property::owner_only);
        per_player += kind.max_per_player * bytes * (is_copied ? 2 : 1);
    }
    if (const std::size_t most = limits::state_bytes / per_player; rules.capacity > most) {
        root.fail(
            "a full room could outgrow the 4 MiB that a state may take: lower maxPerPlayer, or set "
            "\"capacity\" to at most " +
            std::to_string(most));
    }
}

}  // namespace

Rules parse_rules(std::string_view json) {
    const boost::json::value document = json::parse(json);
    const Node root{document};
    check_version(root);
    root.allow_only({"version", "entities", "events", "capacity", "view"});

    Rules rules{.kinds = read_kinds(root.at("entities"))};
    if (const auto events = root.find("events")) {
        for (const Node& event : named_members(*events, max_kinds))
            rules.relayed.push_back(read_event(event));
    }
    if (const auto capacity = root.find("capacity"))
        rules.capacity = static_cast<std::size_t>(capacity->whole_number(1, max_capacity));
    if (const auto view = root.find("view")) {
        rules.view = read_view(*view);
        if (const auto error = check(rules.schema())) view->fail(error->message);
    }
    check_fits(rules, root);
    return rules;
}

Rules read_rules(const std::filesystem::path& file) {
    return parse_file(file, max_file_mebibytes, parse_rules);
}

}  // namespace tickwire::free_game
