#include "clients/c/boundary/arguments.hpp"
#include "clients/c/values/kinds.hpp"

#include <tickwire/field.hpp>
#include <tickwire/limits.hpp>

namespace tickwire::capi {
namespace {

static_assert(TICKWIRE_TYPE_SCALAR == static_cast<int>(Type::scalar) &&
              TICKWIRE_TYPE_MAP == static_cast<int>(Type::map));

/// Reads a declaration, whose `fields` may point anywhere, even back to itself.
class DeclarationReader {
public:
    std::vector<Property> read(const tickwire_property* items, std::int32_t count, std::size_t depth = 0) {
        std::vector<Property> properties;
        for (const tickwire_property& item :
             array_of(items, count, limits::properties_per_kind, "properties"))
            properties.push_back(read_one(item, depth));
        return properties;
    }

private:
    static constexpr std::size_t max_properties = 4096;

    Property read_one(const tickwire_property& declared, std::size_t depth) {
        if (depth > limits::nesting)
            fail(TICKWIRE_ERROR_ARGUMENT, "structs, lists and maps nest at most 8 deep");
        if (++count_ > max_properties)
            fail(TICKWIRE_ERROR_ARGUMENT, "a kind has at most 4096 properties, with all that is nested");
        require_within(declared.type, TICKWIRE_TYPE_SCALAR, TICKWIRE_TYPE_MAP, "a property's type");
        require_within(declared.max_length, 0, limits::longest_string, "a property's max_length");
        Property property{.name = text_or_empty(declared.name),
                          .type = static_cast<Type>(declared.type),
                          .precision = declared.precision,
                          .min = declared.min,
                          .max = declared.max,
                          .stepped = declared.stepped,
                          .max_length = static_cast<std::size_t>(declared.max_length),
                          .fields = read(declared.fields, declared.field_count, depth + 1)};
        for (const char* value :
             array_of(declared.values, declared.value_count, limits::enum_values, "values"))
            property.values.push_back(text_or_empty(value));
        return property;
    }

    std::size_t count_ = 0;
};

const tickwire_property* find_property(const tickwire_property* properties, std::int32_t count,
                                       std::string_view path) {
    for (const tickwire_property& property : std::span{properties, static_cast<std::size_t>(count)}) {
        if (path == property.path) return &property;
        if (property.type != TICKWIRE_TYPE_STRUCT) continue;
        if (const auto* field = find_property(property.fields, property.field_count, path)) return field;
    }
    return nullptr;
}

}  // namespace

extern "C" {

const tickwire_kind* tickwire_kinds_find(tickwire_kinds kinds, const char* name) {
    if (kinds.items == nullptr || name == nullptr) return nullptr;
    for (std::int32_t i = 0; i < kinds.count; ++i) {
        const Kind* kind = find_kind(kinds.items[i]);
        if (kind != nullptr && kind->name() == name) return kinds.items[i];
    }
    return nullptr;
}

const tickwire_property* tickwire_kind_find(const tickwire_kind* kind, const char* path) {
    if (find_kind(kind) == nullptr || path == nullptr) return nullptr;
    return find_property(kind->properties, kind->property_count, path);
}

tickwire_property tickwire_property_defaults(const char* name, tickwire_type type) {
    return {.name = name,
            .type = type,
            .precision = default_precision(static_cast<Type>(type)),
            .min = -unbounded,
            .max = unbounded};
}

tickwire_result tickwire_kind_declare(const char* name, const tickwire_property* properties, int32_t count,
                                      const tickwire_kind** kind) {
    return guard([&] {
        auto& result = required(kind, "kind");
        const Kind declared{text_or_empty(name), DeclarationReader{}.read(properties, count)};
        const Schema schema =
            declared.name().empty() ? Schema{.room = declared} : Schema{.entities = {declared}};
        fail_if(TICKWIRE_ERROR_ARGUMENT, check(schema));
        result = description_of(declared);
    });
}

}  // extern "C"
}  // namespace tickwire::capi
