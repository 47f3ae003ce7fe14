#pragma once

#include "services/simulation/membership/roster.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/game.hpp>

#include <tickwire/v1/bus.pb.h>

#include <optional>

namespace tickwire {

/// Why a member may not enter a room that exists, or may not create one that does not. `settings` are those
/// of a room that exists.
[[nodiscard]] std::optional<Closure> refusal_by_settings(const v1::Request::Enter& request,
                                                         const std::optional<v1::RoomSettings>& settings,
                                                         const GameDefinition& game, const Roster& roster);

/// What a room that does not exist yet is created with, for this member.
[[nodiscard]] v1::RoomSettings settings_in(const v1::Request::Enter& request);

}  // namespace tickwire
