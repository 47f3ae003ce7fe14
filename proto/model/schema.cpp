#include <tickwire/schema.hpp>

#include "proto/model/detail.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/math.hpp>

#include <algorithm>

namespace tickwire {
namespace {

constexpr double finest_precision = 1e-9;
constexpr double coarsest_precision = 1e9;
constexpr const char* used_twice = "the name is used twice";

bool is_known(Audience audience) {
    return audience >= Audience::unspecified && audience <= Audience::can_see;
}

// Each `mistake_in` function returns null if there is nothing wrong.

const char* mistake_in_numbers(const Property& property) {
    if (!(property.min <= property.max) || property.min > largest_number || property.max < -largest_number) {
        return "no value lies between min and max";
    }
    // Checked even where the precision is unused, since a NaN would make the schema unequal to itself.
    if (std::isnan(property.precision)) return "the precision is not a number";
    const bool has_range = property.min != -unbounded || property.max != unbounded;
    if (property.type >= Type::int64 && has_range)
        return "an int64, enum, struct, list or map has no min or max";
    if (!property.is_continuous()) return nullptr;
    if (!(property.precision >= finest_precision && property.precision <= coarsest_precision)) {
        return "the precision must be from 1e-9 to 1e9";
    }
    if (property.type != Type::angle && property.type != Type::quaternion) return nullptr;
    if (property.precision > 1) return "the precision of a rotation must be at most 1";
    return has_range ? "a rotation has no min or max" : nullptr;
}

const char* mistake_in_length(const Property& property) {
    if (property.list && (property.type < Type::integer || property.type > Type::bytes))
        return "only integers, bools, strings and bytes can be listed in this way: use the type 'list'";
    if (!property.is_blob())
        return property.max_length == 0 ? nullptr : "only a string, bytes, list or map has a maximum length";
    if (property.list || property.has_items())
        return property.max_length <= limits::longest_list ? nullptr
                                                           : "a list or map holds at most 65536 items";
    return property.max_length <= limits::longest_string ? nullptr : "a string holds at most 1048576 bytes";
}

const char* mistake_in_values(const Property& property) {
    const std::vector<std::string>& values = property.values;
    if (property.type != Type::enumeration) return values.empty() ? nullptr : "only an enum has values";
    if (values.empty() || values.size() > limits::enum_values) return "an enum has 1 to 1024 values";
    for (auto value = values.begin(); value != values.end(); ++value) {
        if (!is_valid_name(*value)) return name_rule;
        if (std::find(values.begin(), value, *value) != value) return "the enum has a value twice";
    }
    return nullptr;
}

const char* mistake_in_fields(const Property& property, std::size_t depth) {
    if (property.type < Type::structure)
        return property.fields.empty() ? nullptr : "only a struct has fields";
    if (depth >= limits::nesting) return "structs, lists and maps nest at most 8 deep";
    if (property.has_items())
        return property.fields.size() == 1 ? nullptr : "a list or map needs one type for its items";
    return property.fields.empty() ? "a struct needs a field" : nullptr;
}

const char* mistake_in_audience(const Property& property, bool may_be_secret) {
    if (!is_known(property.visible_to)) return "the audience is unknown";
    if (property.owner_only && property.visible_to != Audience::unspecified)
        return "it is owner-only and has another audience too";
    if (may_be_secret || property.audience() == Audience::everyone) return nullptr;
    return "only an entity's properties can be owner-only or have an audience, and not their fields or items";
}

const char* mistake_in(const Property& property, std::size_t depth, bool may_be_secret) {
    if (!is_valid_name(property.name)) return name_rule;
    if (property.type < Type::scalar || property.type > Type::map) return "the type is unknown";
    for (const char* mistake :
         {mistake_in_length(property), mistake_in_numbers(property), mistake_in_values(property),
          mistake_in_fields(property, depth), mistake_in_audience(property, may_be_secret)}) {
        if (mistake != nullptr) return mistake;
    }
    return nullptr;
}

/// Where a list of properties is, for an error's message.
struct Scope {
    /// Such as "entity 'ball'".
    std::string owner;
    bool may_be_secret = false;
    /// The names of the structs, lists and maps around the properties, each followed by a dot.
    std::string path = {};
    std::size_t depth = 0;
};

std::optional<Error> check_properties(const Kind& kind, const Scope& scope) {
    const std::vector<Property>& properties = kind.properties();
    if (properties.size() > limits::properties_per_kind || kind.slots().size() > limits::slots_per_kind)
        return Error{scope.owner + ": too many properties (64 at one level, and 256 with those of structs)"};
    for (const Property& property : properties) {
        const std::string path = scope.path + property.name;
        const bool is_first = &*std::ranges::find(properties, property.name, &Property::name) == &property;
        if (const char* mistake =
                is_first ? mistake_in(property, scope.depth, scope.may_be_secret) : used_twice)
            return Error{scope.owner + ", property '" + path + "': " + mistake};
    }
    for (const Property& property : properties) {
        const Kind* inner = kind.find(property.name)->inner.get();
        if (inner == nullptr) continue;
        const Scope inside{scope.owner, false, scope.path + property.name + ".", scope.depth + 1};
        if (auto error = check_properties(*inner, inside)) return error;
    }
    return std::nullopt;
}

std::optional<Error> check_kind(const Kind& kind, const std::string& owner, bool may_be_secret = false) {
    if (!is_known(kind.audience())) return Error{owner + ": the audience is unknown"};
    if (!may_be_secret && kind.audience() != Audience::unspecified)
        return Error{owner + ": only a kind of entity has an audience"};
    return check_properties(kind, {owner, may_be_secret});
}

std::optional<Error> check_kinds(const std::vector<Kind>& kinds, const std::string& category) {
    if (kinds.size() > limits::kinds) return Error{"too many kinds of " + category};
    for (auto kind = kinds.begin(); kind != kinds.end(); ++kind) {
        const std::string owner = category + " '" + kind->name() + "'";
        if (!is_valid_name(kind->name())) return Error{owner + ": " + name_rule};
        if (std::ranges::find(kinds, kind->name(), &Kind::name) != kind)
            return Error{owner + ": " + used_twice};
        if (auto error = check_kind(*kind, owner, category == "entity")) return error;
    }
    return std::nullopt;
}

std::optional<Error> check_requests(const std::vector<RequestKind>& requests) {
    std::vector<Kind> args;
    args.reserve(requests.size());
    for (const RequestKind& request : requests) {
        args.push_back(request.args);
        if (auto error = check_kind(request.reply, "the reply to '" + request.args.name() + "'"))
            return error;
    }
    return check_kinds(args, "request");
}

std::optional<Error> check_view(const Schema& schema) {
    const View& view = schema.view;
    if (view.radius == 0 && !view.strict) return std::nullopt;
    if (!std::isnormal(view.radius) || view.radius < 0)
        return Error{view.strict ? "a strict view needs a positive radius"
                                 : "the view's radius must be positive, or 0"};
    bool is_used = false;
    for (const Kind& kind : schema.entities) {
        const Property* position = kind.find(view.position);
        if (position == nullptr) continue;
        is_used = true;
        if ((position->type != Type::vec2 && position->type != Type::vec3) ||
            position->audience() != Audience::everyone)
            return Error{"the view needs '" + view.position + "' to be a vec2 or vec3 that all may see"};
    }
    if (!is_used) return Error{"the view needs a kind of entity with the property '" + view.position + "'"};
    return std::nullopt;
}

}  // namespace

bool is_valid_name(std::string_view name) {
    const auto is_allowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
               c == '-';
    };
    return !name.empty() && name.size() <= limits::name_length && std::ranges::all_of(name, is_allowed);
}

std::optional<Error> check(const Schema& schema) {
    if (auto error = check_kinds(schema.entities, "entity")) return error;
    if (auto error = check_kind(schema.room, "room")) return error;
    if (auto error = check_kind(schema.input, "input")) return error;
    if (auto error = check_view(schema)) return error;
    if (auto error = check_kinds(schema.events, "event")) return error;
    return check_requests(schema.requests);
}

}  // namespace tickwire
