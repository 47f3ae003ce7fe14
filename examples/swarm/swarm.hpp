#pragma once

#include <tickwire/game.hpp>

namespace swarm {

/// With the whole view on a screen 1,000 pixels high, each of these precisions is half a pixel or less.
inline constexpr tickwire::Field<tickwire::Vec2> position{"position", 0.04};
inline constexpr tickwire::Field<tickwire::Angle> heading{"heading", tickwire::full_turn / 128};
/// Which school a fish swims with, from 0.
inline constexpr tickwire::Field<int> school{"school"};
/// A room property: the side of the square that holds the schools' homes, centred on the origin.
inline constexpr tickwire::Field<double> sea_size{"sea_size"};
/// A room property: how many entities there are, in view or not.
inline constexpr tickwire::Field<int> population{"population"};

/// The game "swarm": a sea of 10,000 fish, of which a client sees about 200, and a few hunters that are seen
/// from everywhere. Nobody has an avatar, so clients look from their cameras.
[[nodiscard]] tickwire::GameDefinition definition();

}  // namespace swarm
