#pragma once

#include <tickwire/state.hpp>

#include <vector>

namespace tickwire {

/// An entity's exact values, for its owner to predict from. See `Owned` in state.proto.
struct Owned {
    EntityId id = 0;
    std::vector<double> numbers;

    friend bool operator==(const Owned&, const Owned&) = default;
};

/// Whether `Owned` has the property. The others are exact in the chunks, or may be hidden from the owner.
[[nodiscard]] inline bool is_exact_for_owner(const Property& property) {
    const Audience audience = property.audience();
    return property.is_continuous() && !property.is_blob() &&
           (audience == Audience::everyone || audience == Audience::owner);
}

/// Writes the exact values over the entity's rounded ones. Returns false, and changes nothing, if the values
/// do not fit the entity's kind, or are not finite.
[[nodiscard]] bool reveal(Entity& entity, const Owned& owned);

}  // namespace tickwire
