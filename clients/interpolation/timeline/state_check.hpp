#pragma once

#include <tickwire/state.hpp>

#include <optional>

namespace tickwire {

/// Returns the first reason why the state cannot be drawn. A state that passes is left in the form that the
/// library relies on: entities in ascending order of id, rotations of unit length, and no number large enough
/// to overflow arithmetic.
[[nodiscard]] std::optional<Error> check_and_normalize(State& state, const Schema& schema);

}  // namespace tickwire
