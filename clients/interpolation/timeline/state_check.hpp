#pragma once

#include <tickwire/state.hpp>

#include <optional>

namespace tickwire {

/// Names the first reason why a state cannot be drawn. Otherwise leaves it in the form that the rest of the
/// library relies on: entities in ascending order of id, rotations of unit length, and no number so large
/// that arithmetic on it could overflow.
[[nodiscard]] std::optional<Error> admit(State& state, const Schema& schema);

}  // namespace tickwire
