#pragma once

#include <tickwire/record.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace tickwire {

/// Never reused in a room. A server's ids start at 1.
using EntityId = std::uint64_t;

/// Never reused in a room. 0 is nobody.
using PlayerId = std::uint32_t;

class Entity : public Record {
public:
    Entity() = default;
    Entity(EntityId id, Kind kind, std::uint32_t teleports = 0)
        : Record(std::move(kind)), id_(id), teleports_(teleports) {}

    [[nodiscard]] EntityId id() const { return id_; }

    /// Makes clients jump to the entity's current values, instead of interpolating to them.
    void teleport() {
        ++teleports_;
        mark_changed();
    }
    [[nodiscard]] std::uint32_t teleports() const { return teleports_; }

    friend bool operator==(const Entity&, const Entity&) = default;

private:
    EntityId id_ = 0;
    std::uint32_t teleports_ = 0;
};

/// A room after one frame of simulation.
struct State {
    Frame frame = 0;
    Record room;
    std::vector<Entity> entities;

    friend bool operator==(const State&, const State&) = default;
};

}  // namespace tickwire
