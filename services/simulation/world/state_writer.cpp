#include "services/simulation/world/state_writer.hpp"

#include "proto/mapping/mapping.hpp"

#include <stdexcept>
#include <utility>

namespace tickwire {

StateWriter::StateWriter(const Schema& schema, Frame frame, const Record& room, v1::State& state)
    : schema_(schema), state_(state) {
    state.set_frame(static_cast<std::uint64_t>(frame));
    if (const auto error = check(room)) throw std::runtime_error("the room's " + error->message);
    to_proto(room, *state.mutable_room());
}

void StateWriter::add(const Entity& entity, bool is_always_visible) {
    if (const auto error = check(entity))
        throw std::runtime_error("entity " + std::to_string(entity.id()) + ": " + error->message);
    v1::Entity& added = *state_.add_entities();
    if (has_secrets(entity.kind())) {
        masked_ = entity;
        masked_ = without_secrets(std::move(masked_));
        to_proto(schema_, masked_, added);
    } else {
        to_proto(schema_, entity, added);
    }
    added.set_always_visible(is_always_visible);
}

void write_owned(const Entity& entity, bool is_avatar, v1::Personal& personal) {
    if (is_avatar) personal.set_avatar(entity.id());
    if (is_avatar || has_secrets(entity.kind())) to_proto(owned_part(entity), *personal.add_owned());
}

}  // namespace tickwire
