#pragma once

#include "proto/codec/table.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// Chunk 0 goes to every client. The other chunks are the cells of the view's grid.
using ChunkId = std::uint64_t;

/// A part of a state that is coded on its own. It has a table for each kind of entity, and then a table for
/// the room's properties, with one row or none.
struct Chunk {
    std::vector<Table> tables;

    [[nodiscard]] std::size_t entity_count() const;
    [[nodiscard]] bool is_empty() const { return entity_count() == 0 && tables.back().size() == 0; }

    friend bool operator==(const Chunk&, const Chunk&) = default;
};

/// Also covers the snapshot's frame and base age, so that corruption of anything that decoding relies on is
/// detected.
[[nodiscard]] std::uint32_t checksum_of(std::string_view chunk, Frame frame, std::uint32_t base_age);

/// Codes the chunks of one schema. A keyframe is simply a delta against the empty chunk.
class ChunkCodec {
public:
    struct Header {
        ChunkId id = 0;
        bool is_delta = false;
    };

    struct Decoded {
        Chunk chunk;
        /// The base's entities that have left the room, and have not just moved to another chunk.
        std::vector<EntityId> destroyed;
    };

    explicit ChunkCodec(const Schema& schema);

    /// One for each table of a chunk.
    [[nodiscard]] std::span<const Shape> shapes() const { return shapes_; }
    [[nodiscard]] const Chunk& empty() const { return empty_; }

    /// Call once for each new state, before it is split into chunks and encoded. See `Table::steps`.
    void derive_steps(const Chunk& previous, Chunk& next) const;

    /// `base` is null for a keyframe. Otherwise it is the same chunk of the state that the steps were derived
    /// from. `whole` is the full state that `next` is a part of.
    [[nodiscard]] std::string encode(ChunkId id, const Chunk* base, const Chunk& next,
                                     const Chunk& whole) const;

    /// `header_of` and `decode` are safe on any bytes. `decode` returns nothing if the bytes are malformed,
    /// or hold more than `max_entities`.
    [[nodiscard]] static Header header_of(std::string_view data);
    [[nodiscard]] std::optional<Decoded> decode(const Chunk& base, std::string_view data,
                                                std::size_t max_entities) const;

private:
    std::vector<Shape> shapes_;
    Chunk empty_;
};

}  // namespace tickwire
