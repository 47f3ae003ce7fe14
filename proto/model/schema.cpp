#include <tickwire/schema.hpp>

#include "proto/model/detail.hpp"
#include "proto/model/owned.hpp"

#include <tickwire/limits.hpp>
#include <tickwire/math.hpp>

#include <algorithm>

namespace tickwire {
namespace {

constexpr double finest_precision = 1e-9;
constexpr double coarsest_precision = 1e9;

/// Null if there is nothing wrong.
const char* mistake_in(const Property& property) {
    if (!is_valid_name(property.name)) return name_rule;
    if (property.type < Type::scalar || property.type > Type::bytes) return "the type is unknown";
    if (!(property.min <= property.max) || property.min > largest_number || property.max < -largest_number) {
        return "no value lies between min and max";
    }
    // Checked even where the precision is unused, since a NaN would make the schema unequal to itself.
    if (std::isnan(property.precision)) return "the precision is not a number";
    if (!property.is_smoothed()) return nullptr;
    if (property.list) return "only integers, bools, strings and bytes can be listed";
    if (!(property.precision >= finest_precision && property.precision <= coarsest_precision)) {
        return "the precision must be from 1e-9 to 1e9";
    }
    if (property.type != Type::angle && property.type != Type::quaternion) return nullptr;
    if (property.precision > 1) return "the precision of a rotation must be at most 1";
    if (property.min != -unbounded || property.max != unbounded) return "a rotation has no min or max";
    return nullptr;
}

std::optional<Error> check_properties(const Kind& kind, const std::string& place) {
    if (kind.slots().size() > limits::properties_per_kind) return Error{place + ": too many properties"};
    for (const Kind::Slot& slot : kind.slots()) {
        const char* mistake = kind.find(slot.name) == &slot ? mistake_in(slot) : "the name is used twice";
        if (mistake != nullptr) return Error{place + ", property '" + slot.name + "': " + mistake};
    }
    return std::nullopt;
}

std::optional<Error> check_kinds(const std::vector<Kind>& kinds, const std::string& category) {
    if (kinds.size() > limits::kinds) return Error{"too many kinds of " + category};
    for (auto kind = kinds.begin(); kind != kinds.end(); ++kind) {
        const std::string place = category + " '" + kind->name() + "'";
        if (!is_valid_name(kind->name())) return Error{place + ": " + name_rule};
        if (std::ranges::find(kinds, kind->name(), &Kind::name) != kind) {
            return Error{place + ": the name is used twice"};
        }
        if (auto error = check_properties(*kind, place)) return error;
    }
    return std::nullopt;
}

std::optional<Error> check_view(const Schema& schema) {
    const View& view = schema.view;
    if (view.radius == 0) return std::nullopt;
    if (!std::isnormal(view.radius) || view.radius < 0)
        return Error{"the view's radius must be positive, or 0"};
    bool is_used = false;
    for (const Kind& kind : schema.entities) {
        const Property* position = kind.find(view.position);
        if (position == nullptr) continue;
        is_used = true;
        if ((position->type != Type::vec2 && position->type != Type::vec3) || position->owner_only)
            return Error{"the view needs '" + view.position + "' to be a vec2 or vec3 that all may see"};
    }
    if (!is_used) return Error{"the view needs a kind of entity with the property '" + view.position + "'"};
    return std::nullopt;
}

}  // namespace

std::size_t Property::width() const {
    switch (type) {
        case Type::vec2: return 2;
        case Type::vec3: return 3;
        case Type::quaternion: return 4;
        default: return is_blob() ? 0 : 1;
    }
}

Kind::Kind() {
    // Shared, so that an empty record allocates nothing.
    static const auto empty = std::make_shared<const Layout>();
    layout_ = empty;
}

Kind::Kind(std::string name, const std::vector<Property>& properties) {
    Layout layout{.name = std::move(name)};
    for (const Property& property : properties) {
        layout.slots.push_back({property, property.is_blob() ? layout.blob_count++ : layout.number_count});
        layout.number_count += property.width();
    }
    layout_ = std::make_shared<const Layout>(std::move(layout));
}

const Kind::Slot* Kind::find(std::string_view property) const {
    const auto slot = std::ranges::find(layout_->slots, property, &Slot::name);
    return slot == layout_->slots.end() ? nullptr : &*slot;
}

bool operator==(const Kind& a, const Kind& b) {
    return a.layout_ == b.layout_ ||
           (a.name() == b.name() && std::ranges::equal(a.slots(), b.slots(), std::equal_to<Property>{}));
}

std::optional<std::size_t> index_of(const Kind& kind, std::span<const Kind> kinds) {
    const auto found = std::ranges::find(kinds, kind);
    if (found == kinds.end()) return std::nullopt;
    return static_cast<std::size_t>(found - kinds.begin());
}

bool is_valid_name(std::string_view name) {
    const auto is_allowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
               c == '-';
    };
    return !name.empty() && name.size() <= limits::name_length && std::ranges::all_of(name, is_allowed);
}

std::optional<Error> check(const Schema& schema) {
    if (auto error = check_kinds(schema.entities, "entity")) return error;
    const bool is_misplaced = has_secrets(schema.room) || has_secrets(schema.input) ||
                              std::ranges::any_of(schema.events, has_secrets);
    if (is_misplaced) return Error{"only an entity's properties can be owner-only"};
    if (auto error = check_properties(schema.room, "room")) return error;
    if (auto error = check_properties(schema.input, "input")) return error;
    if (auto error = check_view(schema)) return error;
    return check_kinds(schema.events, "event");
}

}  // namespace tickwire
