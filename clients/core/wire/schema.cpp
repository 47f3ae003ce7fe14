#include "clients/core/wire/schema.hpp"

namespace tickwire::wire {
namespace {

tickwire::Kind kind_of(const std::string& name, const std::vector<Property>& messages) {
    std::vector<tickwire::Property> properties;
    properties.reserve(messages.size());
    for (const Property& message : messages) {
        properties.push_back({.name = message.name,
                              .type = message.type,
                              .precision = message.precision,
                              .list = message.list,
                              .min = message.min.value_or(-unbounded),
                              .max = message.max.value_or(unbounded),
                              .owner_only = message.owner_only});
    }
    return {name, properties};
}

std::vector<tickwire::Kind> kinds_of(const std::vector<Kind>& messages) {
    std::vector<tickwire::Kind> kinds;
    kinds.reserve(messages.size());
    for (const Kind& message : messages) kinds.push_back(kind_of(message.name, message.properties));
    return kinds;
}

}  // namespace

tickwire::Schema to_model(const Schema& schema) {
    const std::optional<View>& view = schema.view;
    return {.entities = kinds_of(schema.entities),
            .room = kind_of("", schema.room),
            .input = kind_of("", schema.input),
            .events = kinds_of(schema.events),
            .view = view ? tickwire::View{view->radius, view->position, view->z_up} : tickwire::View{}};
}

}  // namespace tickwire::wire
