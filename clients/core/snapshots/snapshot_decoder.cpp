#include "clients/core/snapshots/snapshot_decoder.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {

bool is_intact(const wire::Snapshot& snapshot) {
    std::uint32_t checksum = 0;
    for (const std::string& data : snapshot.chunks)
        checksum +=
            checksum_of(data, snapshot.frame, ChunkCodec::header_of(data).is_delta ? snapshot.base_age : 0);
    return !snapshot.chunks.empty() && snapshot.chunks.size() <= limits::chunks &&
           checksum == snapshot.checksum && snapshot.frame >= 0 && snapshot.frame <= limits::integer;
}

bool SnapshotDecoder::decode(const wire::Snapshot& snapshot) {
    if (!is_intact(snapshot)) return false;
    std::vector<DecodedChunk> chunks;
    std::size_t entities_left = limits::entities;
    for (const std::string& data : snapshot.chunks) {
        const ChunkCodec::Header header = ChunkCodec::header_of(data);
        const Chunk* base = base_of(header, snapshot.frame - snapshot.base_age);
        if (base == nullptr || (!chunks.empty() && header.id <= chunks.back().id)) return false;
        std::optional<ChunkCodec::Decoded> decoded = codec_.decode(*base, data, entities_left);
        if (!decoded) return false;
        entities_left -= decoded->chunk.entity_count();
        chunks.push_back({*std::move(decoded), header.id});
    }
    frame_ = snapshot.frame;
    chunks_ = std::move(chunks);
    return true;
}

const Chunk* SnapshotDecoder::base_of(ChunkCodec::Header header, Frame base_frame) const {
    if (!header.is_delta) return &codec_.empty();
    const auto entry = std::ranges::find(chunks_, header.id, &DecodedChunk::id);
    return entry != chunks_.end() && base_frame == frame_ ? &entry->chunk : nullptr;
}

}  // namespace tickwire
