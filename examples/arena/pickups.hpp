#pragma once

#include "examples/arena/rules.hpp"

#include <tickwire/world.hpp>

#include <vector>

namespace arena {

/// Health packs, which heal the first wounded fighter to touch them and come back later.
class Pickups {
public:
    explicit Pickups(tickwire::World& world);

    void tick();

    void save(Record& saved) const;
    void restore(const Record& saved);

private:
    struct Spot {
        Vec2 place;
        /// Zero while the spot is empty.
        EntityId pack = 0;
        tickwire::Frame refill = 0;
    };

    void fill(Spot& spot);
    void consume(Spot& spot, Entity& taker);

    tickwire::World& world_;
    std::vector<Spot> spots_;
};

}  // namespace arena
