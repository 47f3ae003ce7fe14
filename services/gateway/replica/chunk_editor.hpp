#pragma once

#include "proto/codec/chunk.hpp"

#include <array>

namespace tickwire {

/// Changes a chunk row by row, and keeps the delta of each round of changes.
class ChunkEditor {
public:
    /// The layout must outlive this.
    ChunkEditor(const ChunkLayout& layout, ChunkId id, bool is_restricted);

    // These two take effect at `commit`. Of several edits to one row, the last counts.

    /// Adds or updates a row. Its steps count only if it is added.
    void put(std::size_t table, const Row& row);
    void remove(std::size_t table, EntityId id, bool is_destroyed);

    void commit();

    [[nodiscard]] const Chunk& chunk() const { return chunk_; }
    /// Of the last commit, by table.
    [[nodiscard]] std::span<const TableDelta> deltas() const { return deltas_; }
    /// Whether the last commit has changed a row.
    [[nodiscard]] bool has_changed() const { return has_changed_; }

private:
    struct Edit {
        EntityId id = 0;
        /// Which of the staged rows to put. Empty for a removal.
        std::optional<std::size_t> row;
        bool is_destroyed = false;
        std::size_t order = 0;
    };

    struct Staged {
        Table rows;
        std::vector<Edit> edits;
    };

    void commit_table(std::size_t index);
    void update_row(std::size_t index, std::size_t row, const Row& next);

    const ChunkLayout& layout_;
    Chunk chunk_;
    std::vector<Staged> staged_;
    std::vector<TableDelta> deltas_;
    bool has_changed_ = false;
};

}  // namespace tickwire
