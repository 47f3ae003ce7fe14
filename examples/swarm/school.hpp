#pragma once

#include "examples/swarm/swimmer.hpp"

#include <span>
#include <vector>

namespace swarm {

/// Fish that flock: each keeps near the others, swims their way, keeps its distance, and flees hunters. A
/// school that strays turns for home, which keeps the sea evenly filled.
struct School {
    /// Lets every fish choose its next arc.
    void steer(std::span<const Swimmer> hunters, Random& random);

    Vec2 home;
    /// In metres a second.
    double cruising_speed = 0;
    /// A random walk that turns the whole school. Its sign gives the side.
    double wander = 0;
    std::vector<Swimmer> fish;
};

}  // namespace swarm
