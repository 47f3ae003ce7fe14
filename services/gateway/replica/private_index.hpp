#pragma once

#include "services/gateway/replica/replica.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace tickwire {

/// Finds the entities that may have rows in one client's own chunk, so that no client has to look at them
/// all.
class PrivateIndex {
public:
    /// The replica must outlive this.
    explicit PrivateIndex(const Replica& replica);

    /// Applies the replica's latest changes.
    void update();

    /// Whether the game has any use for own chunks.
    [[nodiscard]] bool is_used() const { return is_used_; }
    /// Whether an entity that `add_in_cells` could find has changed.
    [[nodiscard]] bool have_cells_changed() const { return have_cells_changed_; }

    // Each appends ids, in any order.

    /// The changed entities that may concern this player, wherever the player is.
    void add_changed(PlayerId player, std::vector<EntityId>& ids) const;
    /// The entities in these cells that are in no shared chunk.
    void add_in_cells(std::span<const ChunkId> cells, std::vector<EntityId>& ids) const;
    /// The entities with owner-only properties that this player owns.
    void add_owned(PlayerId player, std::vector<EntityId>& ids) const;
    void add_all(std::vector<EntityId>& ids) const;

private:
    using Ownership = std::pair<PlayerId, EntityId>;

    void note_change(EntityId id, const Placement& placement);
    void set_listed(EntityId id, const Placement& placement, bool is_listed);

    const Replica& replica_;
    bool is_used_;
    std::unordered_map<ChunkId, std::unordered_set<EntityId>> cells_;
    std::set<Ownership> owned_;

    // Of the latest changes.
    bool have_cells_changed_ = false;
    /// Those that concern only their owners, in ascending order.
    std::vector<Ownership> changed_for_owner_;
    std::vector<EntityId> changed_for_anyone_;
};

}  // namespace tickwire
