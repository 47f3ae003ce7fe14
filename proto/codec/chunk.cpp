#include "proto/codec/chunk.hpp"

#include "proto/codec/table_delta.hpp"

namespace tickwire {
namespace {

constexpr int cell_id_order = 6;

ChunkCodec::Header read_header(BitReader& reader) {
    const bool is_delta = reader.read_bit();
    return {reader.read_bit() ? reader.read_number(cell_id_order) + 1 : 0, is_delta};
}

}  // namespace

std::size_t Chunk::entity_count() const {
    std::size_t count = 0;
    for (std::size_t i = 0; i + 1 < tables.size(); ++i) count += tables[i].size();
    return count;
}

std::uint32_t checksum_of(std::string_view chunk, Frame frame, std::uint32_t base_age) {
    // FNV-1a, which detects every change to a single byte.
    std::uint32_t hash = 2166136261U;
    const auto mix = [&hash](std::uint64_t bytes, int count) {
        for (; count > 0; --count, bytes >>= 8U) hash = (hash ^ static_cast<std::uint8_t>(bytes)) * 16777619U;
    };
    mix(static_cast<std::uint64_t>(frame), 8);
    mix(base_age, 4);
    for (const char byte : chunk) mix(static_cast<unsigned char>(byte), 1);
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

std::string ChunkCodec::encode(ChunkId id, const Chunk* base, const Chunk& next, const Chunk& whole) const {
    BitWriter writer;
    writer.write_bit(base != nullptr);
    writer.write_bit(id != 0);
    if (id != 0) writer.write_number(id - 1, cell_id_order);
    for (std::size_t i = 0; i < shapes_.size(); ++i)
        write_delta(writer, shapes_[i], (base != nullptr ? *base : empty_).tables[i], next.tables[i],
                    whole.tables[i]);
    return std::move(writer).finish();
}

ChunkCodec::Header ChunkCodec::header_of(std::string_view data) {
    BitReader reader{data};
    return read_header(reader);
}

std::optional<ChunkCodec::Decoded> ChunkCodec::decode(const Chunk& base, std::string_view data,
                                                      std::size_t max_entities) const {
    BitReader reader{data};
    read_header(reader);
    Decoded next;
    std::vector<Table>& tables = next.chunk.tables;
    for (std::size_t i = 0; i + 1 < shapes_.size(); ++i) {
        tables.push_back(read_delta(reader, shapes_[i], base.tables[i], max_entities, next.destroyed));
        max_entities -= tables.back().size();
    }
    tables.push_back(read_delta(reader, shapes_.back(), base.tables.back(), 1, next.destroyed));
    if (reader.failed() || !reader.at_end()) return std::nullopt;
    return next;
}

}  // namespace tickwire
