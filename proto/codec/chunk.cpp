#include "proto/codec/chunk.hpp"

#include "proto/codec/table_delta.hpp"

namespace tickwire {

std::size_t Chunk::entity_count() const {
    std::size_t count = 0;
    for (std::size_t i = 0; i + 1 < tables.size(); ++i) count += tables[i].size();
    return count;
}

std::uint32_t CodedChunk::checksum(Frame frame) const {
    // FNV-1a, which notices every change to a single byte.
    std::uint32_t hash = 2166136261U;
    const auto mix = [&hash](std::uint64_t bytes, int count) {
        for (; count > 0; --count, bytes >>= 8U) hash = (hash ^ static_cast<std::uint8_t>(bytes)) * 16777619U;
    };
    mix(static_cast<std::uint64_t>(frame), 8);
    mix(id, 4);
    mix(base_age, 4);
    for (const char byte : data) mix(static_cast<unsigned char>(byte), 1);
    return hash;
}

ChunkCodec::ChunkCodec(const Schema& schema) {
    for (const Kind& kind : schema.entities) shapes_.emplace_back(kind);
    shapes_.emplace_back(schema.room);
    for (const Shape& shape : shapes_) empty_.tables.emplace_back(shape);
}

void ChunkCodec::derive_steps(const Chunk& previous, Chunk& next) const {
    for (std::size_t i = 0; i < shapes_.size(); ++i)
        next.tables[i].derive_steps(shapes_[i], previous.tables[i]);
}

std::string ChunkCodec::encode(const Chunk& base, const Chunk& next) const {
    BitWriter writer;
    for (std::size_t i = 0; i < shapes_.size(); ++i)
        write_delta(writer, shapes_[i], base.tables[i], next.tables[i]);
    return std::move(writer).finish();
}

std::optional<Chunk> ChunkCodec::decode(const Chunk& base, std::string_view data,
                                        std::size_t max_entities) const {
    BitReader reader{data};
    Chunk next;
    for (std::size_t i = 0; i + 1 < shapes_.size(); ++i) {
        next.tables.push_back(read_delta(reader, shapes_[i], base.tables[i], max_entities));
        max_entities -= next.tables.back().size();
    }
    next.tables.push_back(read_delta(reader, shapes_.back(), base.tables.back(), 1));
    if (reader.failed() || !reader.at_end()) return std::nullopt;
    return next;
}

void ChunkCodec::dequantize(const Chunk& chunk, State& state) const {
    for (std::size_t i = 0; i + 1 < shapes_.size(); ++i) {
        const Table& table = chunk.tables[i];
        for (std::size_t row = 0; row < table.size(); ++row)
            state.entities.push_back(table.entity(shapes_[i], row));
    }
    if (const Table& room = chunk.tables.back(); room.size() == 1)
        state.room = room.entity(shapes_.back(), 0);
}

}  // namespace tickwire
