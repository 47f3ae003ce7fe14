#pragma once

#include "proto/codec/chunk.hpp"
#include "proto/model/ground.hpp"

#include <optional>
#include <string>

namespace tickwire {

/// All that decides which chunks an entity is in.
struct Placement {
    /// An index into the schema's entities, or one past them for the room's properties.
    std::size_t kind = 0;
    PlayerId owner = 0;
    std::string group;
    /// 0 if the entity is seen from everywhere.
    ChunkId cell = 0;
};

/// Who may see the entities of one kind.
struct KindVisibility {
    /// Never `unspecified`.
    Audience audience = Audience::everyone;
    /// Empty if the kind is seen from everywhere.
    std::optional<GroundAxes> axes;
    bool is_strict = false;
    /// The overlay tables for the properties that are restricted to each audience.
    std::optional<std::size_t> owner_table;
    std::optional<std::size_t> group_table;
    std::optional<std::size_t> can_see_table;

    /// Whether the entity's base row goes into a chunk that many clients share. If not, each client that may
    /// see the entity has the row in its own chunk.
    [[nodiscard]] bool is_shared(const Placement& placement) const {
        return (audience == Audience::everyone || audience == Audience::group) &&
               !(is_strict && placement.cell != 0);
    }

    /// Whether any row of this kind can go into a client's own chunk.
    [[nodiscard]] bool has_private_rows() const {
        return audience == Audience::owner || audience == Audience::can_see || (is_strict && axes) ||
               owner_table || can_see_table;
    }
};

/// One for each of the layout's base tables, to which the result points. `is_governed` if the rules define
/// `can_see`.
[[nodiscard]] std::vector<KindVisibility> visibility_of(const ChunkLayout& layout, const View& view,
                                                        bool is_governed);

}  // namespace tickwire
