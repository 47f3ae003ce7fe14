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

/// Writes the owner's values over an entity from the public state. Returns false, and changes nothing, if the
/// values do not fit the entity's kind or fail their `check`.
[[nodiscard]] bool reveal(Entity& entity, const Owned& owned);

/// Whether the kind has an owner-only property.
[[nodiscard]] bool has_secrets(const Kind& kind);

/// A copy with its owner-only properties reset to their initial values.
[[nodiscard]] Entity without_secrets(Entity entity);

}  // namespace tickwire
