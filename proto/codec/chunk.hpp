#pragma once

#include "proto/codec/table.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// 0 is the chunk that everyone gets. The others are the cells of a grid.
using ChunkId = std::uint64_t;

/// A part of a state that is coded on its own: a table for each kind of entity, and a last for the room's
/// properties, which has one row or none.
struct Chunk {
    std::vector<Table> tables;

    [[nodiscard]] std::size_t entity_count() const;
    [[nodiscard]] bool is_empty() const { return entity_count() == 0 && tables.back().size() == 0; }

    friend bool operator==(const Chunk&, const Chunk&) = default;
};

/// Covers the snapshot's frame and base too, so that nothing which decoding relies on can change unnoticed.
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
        /// Those of the base's entities that are gone from the room, and not merely from the chunk.
        std::vector<EntityId> destroyed;
    };

    explicit ChunkCodec(const Schema& schema);

    /// One for each table of a chunk.
    [[nodiscard]] std::span<const Shape> shapes() const { return shapes_; }
    [[nodiscard]] const Chunk& empty() const { return empty_; }

    /// Must be done once to each new state, before it is cut into chunks and encoded.
    void derive_steps(const Chunk& previous, Chunk& next) const;

    /// The base is null for a keyframe, or else the same chunk of the state from which the steps were
    /// derived. `whole` is the state that `next` was cut from.
    [[nodiscard]] std::string encode(ChunkId id, const Chunk* base, const Chunk& next,
                                     const Chunk& whole) const;

    /// These two are safe on any bytes. The result is empty if they are malformed, or hold over
    /// `max_entities`.
    [[nodiscard]] static Header header_of(std::string_view data);
    [[nodiscard]] std::optional<Decoded> decode(const Chunk& base, std::string_view data,
                                                std::size_t max_entities) const;

private:
    std::vector<Shape> shapes_;
    Chunk empty_;
};

}  // namespace tickwire
