#pragma once

#include <tickwire/state.hpp>

/// A game just large enough to use every part of the native client.
namespace tickwire::track {

inline constexpr Field<double> distance{"distance"};
inline constexpr Field<int> jumps{"jumps"};
inline constexpr Field<double> speed{.name = "speed", .min = 0, .max = 10};
inline constexpr Field<bool> jump{"jump"};
inline constexpr Field<int> number{"number"};

inline const Kind runner{"runner", {distance, jumps}};
/// The server numbers these from 1, one for each frame.
inline const Kind beat{"beat", {number}};
/// Comes back to the player who sent it.
inline const Kind echo{"echo", {number}};

/// Makes the server move the sender on by a metre.
inline const Kind shove{"shove", {}};

inline const Schema schema{.entities = {runner}, .input = {speed, jump}, .events = {beat, echo, shove}};

inline void step(Entity& avatar, const Record& input, double seconds) {
    avatar.set(distance, avatar.get(distance) + input.get(speed) * seconds);
    if (input.get(jump)) avatar.set(jumps, avatar.get(jumps) + 1);
}

}  // namespace tickwire::track
