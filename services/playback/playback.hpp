#pragma once

#include <tickwire/game.hpp>

#include <filesystem>

namespace tickwire::playback {

inline constexpr Field<Vec2> position{"position", 0.01};
/// The direction of travel, held while resting.
inline constexpr Field<Angle> heading{"heading", full_turn / 256};
/// The recording's name for the entity. It may be any text.
inline constexpr Field<std::string> label{"label"};

/// The game "playback", which loops a `time_ms,entity,x,y` file from its start when a room opens.
/// Throws std::runtime_error, with one line that gives the file, the line and the cause.
[[nodiscard]] GameDefinition definition(const std::filesystem::path& file);

}  // namespace tickwire::playback
