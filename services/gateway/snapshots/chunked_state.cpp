#include "services/gateway/snapshots/chunked_state.hpp"

#include "proto/mapping/mapping.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

bool append(Table& table, const Shape& shape, EntityId id, std::uint32_t teleports,
            const v1::Values& values) {
    std::vector<Blob> blobs;
    for (const v1::Blob& blob : values.blobs()) blobs.push_back(from_proto(blob));
    const std::span numbers{values.numbers().data(), static_cast<std::size_t>(values.numbers_size())};
    return table.try_append(shape, id, teleports, numbers, blobs);
}

void clear(Chunk& chunk) {
    for (Table& table : chunk.tables) table.clear();
}

}  // namespace

ChunkedState::ChunkedState(const Schema& schema)
    : codec_(schema), whole_{codec_.empty(), codec_.empty()}, spare_(codec_.empty()) {
    if (schema.view.radius > 0) grid_.emplace(schema.view.radius);
    for (const Shape& shape : codec_.shapes().first(schema.entities.size()))
        axes_.push_back(ground_axes(shape.kind, schema.view));
}

bool ChunkedState::advance(const v1::State& state) {
    if (!tabulate(state, spare_)) return false;
    // Steps are derived before cutting, so that an entity keeps its step when it crosses into another cell.
    codec_.derive_steps(whole_.after, spare_);
    std::swap(whole_.before, whole_.after);
    std::swap(whole_.after, spare_);
    if (grid_) cut(state);
    return true;
}

const ChunkedState::Pair* ChunkedState::find(ChunkId id) const {
    if (!grid_) return &whole_;
    const auto found = cells_.find(id);
    return found == cells_.end() ? nullptr : &found->second;
}

std::optional<Vec2> ChunkedState::place_of(EntityId id) const {
    for (std::size_t kind = 0; kind < axes_.size(); ++kind) {
        const auto& axes = axes_[kind];
        const auto row = axes ? whole().tables[kind].row_of(id) : std::nullopt;
        if (row) return whole().tables[kind].place(*row, *axes);
    }
    return std::nullopt;
}

bool ChunkedState::tabulate(const v1::State& state, Chunk& chunk) const {
    if (std::cmp_greater(state.entities_size(), limits::entities)) return false;
    clear(chunk);
    const std::span<const Shape> shapes = codec_.shapes();
    EntityId last_id = 0;
    for (const v1::Entity& entity : state.entities()) {
        const std::size_t kind = entity.kind();
        if (entity.id() <= last_id || std::cmp_greater(entity.id(), limits::integer) || kind >= axes_.size())
            return false;
        last_id = entity.id();
        if (!append(chunk.tables[kind], shapes[kind], last_id, entity.teleports(), entity.values()))
            return false;
    }
    return append(chunk.tables.back(), shapes.back(), 0, 0, state.room());
}

void ChunkedState::cut(const v1::State& state) {
    for (auto& [id, pair] : cells_) {
        std::swap(pair.before, pair.after);
        clear(pair.after);
    }
    std::array<std::size_t, limits::kinds> next_rows{};
    for (const v1::Entity& entity : state.entities()) {
        const std::size_t kind = entity.kind();
        const std::size_t row = next_rows[kind]++;
        const auto& axes = axes_[kind];
        const ChunkId id =
            axes && !entity.always_visible() ? grid_->cell_at(whole().tables[kind].place(row, *axes)) : 0;
        cell(id).tables[kind].append_row_of(whole().tables[kind], row);
    }
    cell(0).tables.back() = whole().tables.back();
    std::erase_if(cells_, [](const auto& entry) {
        return entry.second.before.is_empty() && entry.second.after.is_empty();
    });
}

Chunk& ChunkedState::cell(ChunkId id) {
    const auto [entry, is_new] = cells_.try_emplace(id);
    if (is_new) entry->second = {codec_.empty(), codec_.empty()};
    return entry->second.after;
}

}  // namespace tickwire
