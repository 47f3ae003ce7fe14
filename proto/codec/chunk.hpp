#pragma once

#include "proto/codec/table.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// A part of a state that is coded on its own: a table for each kind of entity, and a last for the room's
/// properties, which has one row or none.
struct Chunk {
    std::vector<Table> tables;

    [[nodiscard]] std::size_t entity_count() const;

    friend bool operator==(const Chunk&, const Chunk&) = default;
};

/// A chunk as it travels. See `Chunk` in client.proto.
struct CodedChunk {
    std::uint32_t id = 0;
    std::uint32_t base_age = 0;
    std::string data;

    /// Covers the snapshot's frame too, so that nothing which decoding relies on can change unnoticed.
    [[nodiscard]] std::uint32_t checksum(Frame frame) const;
};

/// Codes the chunks of one schema. A keyframe is simply a delta against the empty chunk.
class ChunkCodec {
public:
    explicit ChunkCodec(const Schema& schema);

    /// One for each table of a chunk.
    [[nodiscard]] std::span<const Shape> shapes() const { return shapes_; }
    [[nodiscard]] const Chunk& empty() const { return empty_; }

    /// Must be done once to each new chunk, before it is encoded.
    void derive_steps(const Chunk& previous, Chunk& next) const;

    /// The base is the empty chunk, or the one from which the steps were derived.
    [[nodiscard]] std::string encode(const Chunk& base, const Chunk& next) const;

    /// Safe on any bytes. Empty if they are malformed, or hold more than `max_entities`.
    [[nodiscard]] std::optional<Chunk> decode(const Chunk& base, std::string_view data,
                                              std::size_t max_entities) const;

    /// Appends the chunk's entities, and sets the room's properties if it has them.
    void dequantize(const Chunk& chunk, State& state) const;

private:
    std::vector<Shape> shapes_;
    Chunk empty_;
};

}  // namespace tickwire
