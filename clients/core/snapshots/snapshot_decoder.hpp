#pragma once

#include "clients/core/wire/messages.hpp"

#include <optional>
#include <span>
#include <vector>

namespace tickwire {

/// Whether the snapshot's chunks match its checksum, and the snapshot is within the limits.
[[nodiscard]] bool is_intact(const wire::Snapshot& snapshot);

/// Rebuilds a snapshot's chunks from keyframes and deltas.
class SnapshotDecoder {
public:
    struct DecodedChunk : ChunkCodec::Decoded {
        ChunkId id = 0;
    };

    explicit SnapshotDecoder(const Schema& schema) : codec_(schema) {}

    /// Returns false, and changes nothing, if the snapshot is damaged or its baseline is not the last decoded
    /// snapshot.
    [[nodiscard]] bool decode(const wire::Snapshot& snapshot);

    /// The chunks of the last decoded snapshot, in ascending order of id.
    [[nodiscard]] std::span<const DecodedChunk> chunks() const { return chunks_; }
    [[nodiscard]] Frame frame() const { return frame_; }
    [[nodiscard]] std::span<const Shape> shapes() const { return codec_.shapes(); }

private:
    /// Null if the decoder does not have the chunk's baseline.
    [[nodiscard]] const Chunk* base_of(ChunkCodec::Header header, Frame base_frame) const;

    ChunkCodec codec_;
    Frame frame_ = 0;
    std::vector<DecodedChunk> chunks_;
};

}  // namespace tickwire
