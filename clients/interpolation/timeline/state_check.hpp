#pragma once

#include "proto/model/state_changes.hpp"

#include <optional>

namespace tickwire {

/// Returns the first reason why the state cannot be drawn. A state that passes is left in the form that the
/// library relies on: entities in ascending order of id, rotations of unit length, and no number large enough
/// to overflow arithmetic.
[[nodiscard]] std::optional<Error> check_and_normalize(State& state, const Schema& schema);

/// Drops the entities and the room that cannot be drawn, and normalizes the others in the same way. Returns
/// whether nothing was dropped.
[[nodiscard]] bool keep_drawable(StateChanges& changes);

}  // namespace tickwire
