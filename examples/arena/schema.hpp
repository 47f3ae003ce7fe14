#pragma once

#include <tickwire/state.hpp>

#include <cstdint>
#include <string>

/// Lengths are in metres, with y pointing down.
namespace arena {

using tickwire::Angle;
using tickwire::Field;
using tickwire::Kind;
using tickwire::Vec2;

inline constexpr Field<Vec2> position{"position"};
inline constexpr Field<Vec2> size{"size"};

/// The time left in the round.
inline constexpr Field<int> round_seconds{"round_seconds"};
/// Empty except between rounds.
inline constexpr Field<std::string> winner{"winner"};

/// Where a fighter aims.
inline constexpr Field<Angle> heading{"heading"};
inline constexpr Field<std::string> name{"name"};
/// In degrees.
inline constexpr Field<int> hue{"hue"};
inline constexpr Field<bool> bot{"bot"};
/// Zero while dead.
inline constexpr Field<int> health{"health"};
inline constexpr Field<int> kills{"kills"};
inline constexpr Field<int> deaths{"deaths"};
/// The fighter has just respawned, and takes no damage.
inline constexpr Field<bool> shielded{"shielded"};
/// The fighter's player has lost its connection.
inline constexpr Field<bool> away{"away"};
/// Seconds until the fighter can fire again.
inline constexpr Field<double> reload{.name = "reload", .precision = 0.001, .owner_only = true};

inline constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};
/// A point in the field. Zero keeps the heading.
inline constexpr Field<Vec2> aim{"aim"};
inline constexpr Field<bool> fire{"fire"};
/// Asks for shots to be judged without rewinding, to show why it is needed.
inline constexpr Field<bool> uncompensated{"uncompensated"};

inline constexpr Field<tickwire::EntityId> shooter{"shooter"};
inline constexpr Field<tickwire::EntityId> killer{"killer"};
/// Zero for a miss.
inline constexpr Field<tickwire::EntityId> victim{"victim"};
inline constexpr Field<Vec2> from{"from"};
inline constexpr Field<Vec2> to{"to"};
inline constexpr Field<int> damage{"damage"};

inline const Kind fighter{"fighter",
                          {position, heading, name, hue, bot, health, kills, deaths, shielded, away, reload}};
inline const Kind wall{"wall", {position, size}};
/// A health pack.
inline const Kind pickup{"pickup", {position}};

inline const Kind shot{"shot", {shooter, from, to, victim, damage}};
inline const Kind kill{"kill", {killer, victim}};
/// The only event that players send.
inline const Kind rename{"rename", {name}};

inline const tickwire::Schema schema{
    .entities = {fighter, wall, pickup},
    .room = {size, round_seconds, winner},
    .input = {move, aim, fire, uncompensated},
    .events = {shot, kill, rename},
};

}  // namespace arena
