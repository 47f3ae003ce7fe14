#pragma once

#include <tickwire/state.hpp>

#include <vector>

namespace tickwire {

/// What an entity's owner knows beyond the public state. See `Owned` in state.proto.
struct Owned {
    EntityId id = 0;
    std::vector<double> numbers;
    std::vector<Blob> blobs;
};

[[nodiscard]] Owned owned_part(const Entity& entity);

/// Writes the values into the entity as the public state has it. False, with nothing changed, if they do
/// not fit its kind or fail their `check`.
[[nodiscard]] bool reveal(Entity& entity, const Owned& owned);

[[nodiscard]] bool has_secrets(const Kind& kind);

/// A copy whose owner-only properties are as in a new entity.
[[nodiscard]] Entity without_secrets(Entity entity);

}  // namespace tickwire
