#include "services/gateway/replica/chunk_editor.hpp"

#include <algorithm>
#include <tuple>

namespace tickwire {

ChunkEditor::ChunkEditor(const ChunkLayout& layout, ChunkId id, bool is_restricted)
    : layout_(layout), chunk_(layout, id, is_restricted), is_settled_(chunk_.tables.size()) {
    for (const Shape& shape : layout.shapes().first(chunk_.tables.size())) {
        staged_.push_back({Table{shape}});
        deltas_.emplace_back(shape);
    }
}

void ChunkEditor::put(std::size_t table, const Row& row, std::optional<std::uint32_t> ending_age) {
    is_settled_[table] = false;
    auto& [rows, edits] = staged_[table];
    edits.push_back({.id = row.id,
                     .row = rows.size(),
                     .is_destroyed = ending_age.has_value(),
                     .ending_age = ending_age,
                     .order = edits.size()});
    rows.append(layout_.shapes()[table], row);
}

void ChunkEditor::remove(std::size_t table, EntityId id, bool is_destroyed) {
    is_settled_[table] = false;
    std::vector<Edit>& edits = staged_[table].edits;
    edits.push_back({.id = id, .is_destroyed = is_destroyed, .order = edits.size()});
}

void ChunkEditor::commit() {
    has_changed_ = false;
    endings_.clear();
    destroyed_count_ = 0;
    for (std::size_t index = 0; index < staged_.size(); ++index) {
        if (is_settled_[index]) continue;
        commit_table(index);
        is_settled_[index] = staged_[index].edits.empty() && deltas_[index].moved.empty();
        staged_[index].rows.clear();
        staged_[index].edits.clear();
    }
}

void ChunkEditor::commit_table(std::size_t index) {
    auto& [rows, edits] = staged_[index];
    Table& table = chunk_.tables[index];
    TableDelta& delta = deltas_[index];
    delta.clear();

    const auto precedes = [](const Edit& a, const Edit& b) {
        return std::tie(a.id, b.order) < std::tie(b.id, a.order);
    };
    if (!std::ranges::is_sorted(edits, precedes)) std::ranges::sort(edits, precedes);
    edits.erase(std::ranges::unique(edits, {}, &Edit::id).begin(), edits.end());

    remove_rows(index);
    delta.kept_count = table.size();

    // A row that moved last time, and has no edit now, has stopped. Its delta says so.
    std::size_t moving = table.next_moving(0);
    const auto stop_rows_before = [&](std::size_t end) {
        for (; moving < end; moving = table.next_moving(moving + 1))
            update_row(index, moving, table.row(moving));
    };
    std::size_t from = 0;
    for (const Edit& edit : edits) {
        if (!edit.row || edit.is_destroyed) continue;
        const std::optional<std::size_t> row = table.row_of(edit.id, from);
        if (!row) {
            delta.added.append(layout_.shapes()[index], rows.row(*edit.row));
            continue;
        }
        stop_rows_before(*row);
        update_row(index, *row, rows.row(*edit.row));
        from = *row + 1;
        if (moving == *row) moving = table.next_moving(from);
    }
    stop_rows_before(table.size());

    table.merge(delta.added);
    has_changed_ = has_changed_ || !delta.removed.empty() || delta.added.size() > 0 || !delta.blobs.empty() ||
                   has_motion(delta.steps);
}

void ChunkEditor::remove_rows(std::size_t index) {
    Table& table = chunk_.tables[index];
    TableDelta& delta = deltas_[index];
    for (const Edit& edit : staged_[index].edits) {
        if (edit.row && !edit.is_destroyed) continue;
        const std::optional<std::size_t> row = table.row_of(edit.id);
        if (edit.row) add_ending(index, edit, row);
        if (!row) continue;
        delta.removed.push_back(*row);
        delta.is_destroyed.push_back(edit.is_destroyed);
        destroyed_count_ += edit.is_destroyed ? 1 : 0;
    }
    table.erase(delta.removed);
}

/// Both rows have blanks in place of what the table hides, so no secret decides whether there is an ending.
void ChunkEditor::add_ending(std::size_t index, const Edit& edit, std::optional<std::size_t> held) {
    Ending ending{.last = {index, staged_[index].rows.row(*edit.row)}, .index = destroyed_count_};
    ending.last.age = edit.ending_age;
    if (held) {
        const EndedRow& before = ending.held.emplace(index, chunk_.tables[index].row(*held));
        const auto is_same = [](const SharedBlob& a, const SharedBlob& b) { return *a == *b; };
        if (before.values == ending.last.values &&
            std::ranges::equal(before.blobs, ending.last.blobs, is_same))
            return;
    }
    endings_.push_back(std::move(ending));
    has_changed_ = true;
}

void ChunkEditor::update_row(std::size_t index, std::size_t row, const Row& next) {
    const std::vector<Column>& columns = layout_.shapes()[index].columns;
    Table& table = chunk_.tables[index];
    TableDelta& delta = deltas_[index];
    const std::span<std::int64_t> values = table.values(row);
    const std::span<std::int64_t> steps = table.steps(row);

    if (has_motion(steps) || !std::ranges::equal(values, next.values)) {
        delta.moved.push_back(row);
        for (std::size_t c = 0; c < columns.size(); ++c) {
            delta.previous_steps.push_back(steps[c]);
            steps[c] = columns[c].difference(next.values[c], values[c]);
            values[c] = next.values[c];
            delta.steps.push_back(steps[c]);
        }
        table.set_moving(row, has_motion(steps));
    }
    for (std::size_t b = 0; b < next.blobs.size(); ++b) {
        SharedBlob& blob = table.blobs(row)[b];
        if (blob == next.blobs[b]) continue;
        if (*blob != *next.blobs[b]) delta.blobs.push_back({row, b, blob, next.blobs[b]});
        blob = next.blobs[b];
    }
}

}  // namespace tickwire
