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

    /// Adds or updates a row. Its steps count only if it is added. With an `ending_age`, the row has the last
    /// values of a destroyed entity, which the chunk's readers get and the chunk does not keep.
    void put(std::size_t table, const Row& row, std::optional<std::uint32_t> ending_age = {});
    void remove(std::size_t table, EntityId id, bool is_destroyed);

    void commit();

    [[nodiscard]] const Chunk& chunk() const { return chunk_; }
    /// Of the last commit, by table.
    [[nodiscard]] std::span<const TableDelta> deltas() const { return deltas_; }
    [[nodiscard]] std::span<const Ending> endings() const { return endings_; }
    /// Whether the last commit has changed a row, or has an ending.
    [[nodiscard]] bool has_changed() const { return has_changed_; }

private:
    struct Edit {
        EntityId id = 0;
        /// Which of the staged rows to put. Empty for a removal.
        std::optional<std::size_t> row;
        bool is_destroyed = false;
        std::optional<std::uint32_t> ending_age;
        std::size_t order = 0;
    };

    struct Staged {
        Table rows;
        std::vector<Edit> edits;
    };

    void commit_table(std::size_t index);
    void remove_rows(std::size_t index);
    void add_ending(std::size_t index, const Edit& edit, std::optional<std::size_t> held);
    void update_row(std::size_t index, std::size_t row, const Row& next);

    const ChunkLayout& layout_;
    Chunk chunk_;
    std::vector<Staged> staged_;
    std::vector<TableDelta> deltas_;
    /// By table: whether a commit would leave it and its delta as they are. Most tables of a player's own
    /// chunk are, and looking at them costs a cache miss each.
    std::vector<bool> is_settled_;
    std::vector<Ending> endings_;
    /// The rows that the commit has removed as destroyed, in all tables.
    std::size_t destroyed_count_ = 0;
    bool has_changed_ = false;
};

}  // namespace tickwire
