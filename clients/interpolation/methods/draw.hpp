#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

// All that is done for each entity in each drawn frame. Even in WebAssembly it is compiled for speed.
// The rarer work that it calls is marked `noinline`, which keeps its loops tight and the module small.

namespace tickwire {

/// What one lane shows in a scene.
struct Shot {
    Moment moment;
    /// Those of the state at or before the moment.
    std::span<const Sample> samples;
    Frame frame = 0;
    /// That state's `StateBuffer::roster`, or zero before the first scene.
    std::uint64_t roster = 0;
    /// Whether the previous scene showed another state.
    bool is_new = false;
};

/// Where an entity of the scene is drawn from, for as long as its lane's roster lasts.
struct Role {
    std::size_t lane = 0;
    std::size_t sample = 0;
};

/// Moves `drawn`, a copy of the sample at or before the moment, to where the samples alone put it. A track
/// that is known to end waits at its last sample. Not for a chase.
void follow_path(Record& drawn, const Sample& sample, const Moment& moment);

/// Moves such a copy to where its method shows it.
void draw(Record& drawn, const Sample& sample, const Moment& moment);

/// Assignment, which stage.cpp compiles for size.
void assign(Entity& drawn, const Entity& source);

/// Draws each entity from its role. Blobs are copied only from a new shot.
void draw_cast(std::span<Entity> entities, std::span<const Role> roles, std::span<const Shot> shots);

}  // namespace tickwire
