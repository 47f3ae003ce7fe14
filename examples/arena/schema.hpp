#pragma once

#include <tickwire/field.hpp>

/// Lengths are in metres, with y pointing down.
namespace arena {

using tickwire::Angle;
using tickwire::Field;
using tickwire::Kind;
using tickwire::Vec2;

inline constexpr Field<Vec2> position{"position"};
inline constexpr Field<Vec2> size{"size"};
inline constexpr Field<Angle> heading{"heading"};
inline constexpr Field<std::string> name{"name"};
/// In degrees.
inline constexpr Field<int> hue{"hue"};
inline constexpr Field<bool> bot{"bot"};

inline constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};

inline const Kind fighter{"fighter", {position, heading, name, hue, bot}};
inline const Kind wall{"wall", {position, size}};

inline const tickwire::Schema schema{.entities = {fighter, wall}, .room = {size}, .input = {move}};

}  // namespace arena
