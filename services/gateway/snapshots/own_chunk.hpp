#pragma once

#include "services/gateway/replica/chunk_editor.hpp"
#include "services/gateway/snapshots/viewpoint.hpp"

#include <unordered_map>

namespace tickwire {

/// The rows that one client may see and that are in no shared chunk. Only what is put here, or in a shared
/// chunk, can reach a client.
class OwnChunk {
public:
    /// The replica must outlive this.
    explicit OwnChunk(const Replica& replica) : replica_(replica), editor_(replica.layout(), 0, true) {}

    /// Decides afresh on each of the entities, which must include all whose rows may have changed for this
    /// viewpoint. Call it once for each publication. It reorders the list.
    void update(const Viewpoint& viewpoint, std::vector<EntityId>& ids);

    /// Appends the entities that have rows here.
    void add_held(std::vector<EntityId>& ids) const;
    [[nodiscard]] bool is_empty() const { return held_.empty(); }
    [[nodiscard]] const ChunkEditor& editor() const { return editor_; }

private:
    /// An entity's tables: the base, and the overlays for its owner, its group and `can_see`.
    using Tables = std::array<std::optional<std::uint16_t>, 4>;

    [[nodiscard]] Tables tables_for(const Viewpoint& viewpoint, const Replica::Entity& entity,
                                    bool is_held) const;
    [[nodiscard]] bool is_in_range(const Viewpoint& viewpoint, const Replica::Entity& entity,
                                   bool is_held) const;
    void update_entity(const Viewpoint& viewpoint, EntityId id);

    const Replica& replica_;
    ChunkEditor editor_;
    std::unordered_map<EntityId, Tables> held_;
};

}  // namespace tickwire
