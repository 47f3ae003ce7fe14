#pragma once

#include <tickwire/state.hpp>

#include <map>

namespace tickwire {

/// The entities and properties of one room. Whatever a Game leaves here reaches the clients.
class World {
public:
    /// In ascending order of id. A reference stays valid until its entity is despawned.
    using Entities = std::map<EntityId, Entity>;

    World(Schema schema, Rates rates);

    /// A kind that the schema lacks, or more than `limits::entities`, is a `misuse`.
    Entity& spawn(const Kind& kind);
    /// Does nothing if the entity is gone.
    void despawn(EntityId id) { entities_.erase(id); }

    /// Null if the entity is gone.
    [[nodiscard]] Entity* find(EntityId id);
    /// Asking for an entity that is gone is a `misuse`.
    [[nodiscard]] Entity& at(EntityId id);
    [[nodiscard]] const Entities& entities() const { return entities_; }

    /// The values of `Schema::room`.
    [[nodiscard]] Record& room() { return room_; }
    [[nodiscard]] const Record& room() const { return room_; }

    /// The frame being simulated; a room is made at frame 0. It keeps pace with real time, so it jumps
    /// when a stalled server drops ticks: compare it with `>=`.
    [[nodiscard]] Frame frame() const { return frame_; }
    [[nodiscard]] Rates rates() const { return rates_; }

private:
    friend class GameRunner;

    Schema schema_;
    Rates rates_;
    Frame frame_ = 0;
    EntityId next_id_ = 1;
    Entities entities_;
    Record room_;
};

}  // namespace tickwire
