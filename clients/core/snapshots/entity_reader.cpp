#include "clients/core/snapshots/entity_reader.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// Sets the properties that the shape's audience sees.
bool read_shown(const Shape& shape, const Row& row, Entity& entity) {
    for (const Kind::Slot& slot : shape.kind.slots()) {
        if (slot.audience() != shape.audience) continue;
        if (!slot.is_blob()) {
            dequantize(slot, row.values, entity);
        } else if (std::optional<Blob> blob = dequantize(slot, *row.blobs[slot.offset])) {
            entity.blobs()[slot.offset] = *std::move(blob);
        } else {
            return false;
        }
    }
    return true;
}

}  // namespace

std::optional<Entity> read_entity(const SnapshotDecoder& decoder, std::size_t table, const Row& row) {
    const ChunkLayout& layout = decoder.layout();
    const Shape& shape = layout.shapes()[table];
    Entity entity{row.id, shape.kind, static_cast<std::uint32_t>(row.values.back())};
    if (!read_shown(shape, row, entity)) return std::nullopt;
    if (table == layout.room_table()) return entity;

    for (const std::size_t overlay : layout.overlays(table)) {
        for (const Chunk& chunk : decoder.chunks()) {
            const auto found = chunk.is_restricted ? chunk.tables[overlay].row_of(row.id) : std::nullopt;
            if (found && !read_shown(layout.shapes()[overlay], chunk.tables[overlay].row(*found), entity))
                return std::nullopt;
        }
    }
    return entity;
}

}  // namespace tickwire
