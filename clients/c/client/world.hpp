#pragma once

#include "clients/c/values/records.hpp"

#include <tickwire/world.hpp>

#include <map>

namespace tickwire::capi {

/// A predicted world, with what its callbacks are told of it for as long as it lasts.
struct DescribedWorld {
    DescribedWorld(World& described, const Schema& schema);

    World& world;
    KindList entities;
    KindList events;
    /// They point into the world's.
    std::vector<tickwire_option> options;
};

/// What a `tickwire_world` stands for: the records that one callback has been lent. The room is the first,
/// and its handle is also the world's.
class WorldRecords final : public RecordSet {
public:
    static constexpr const char* noun = "world";

    [[nodiscard]] tickwire_world open(const DescribedWorld& world);
    void clear() override;

    [[nodiscard]] World& world() const { return world_->world; }
    [[nodiscard]] tickwire_world_info info();
    /// Lends each entity once, so that all who hold its values see each change.
    [[nodiscard]] tickwire_values lend_once(Entity& entity);
    /// Those of the kind, or all if it is null.
    [[nodiscard]] std::span<const tickwire_values> list(const Kind* kind);
    void despawn(EntityId id);

private:
    const DescribedWorld* world_ = nullptr;
    /// The index of each entity's entry.
    std::map<EntityId, std::size_t> lent_;
    std::size_t listed_ = 0;
};

}  // namespace tickwire::capi
