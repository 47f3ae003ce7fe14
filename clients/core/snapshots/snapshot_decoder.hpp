#pragma once

#include "clients/core/wire/messages.hpp"

#include <optional>
#include <span>
#include <vector>

namespace tickwire {

/// Whether its chunks match its checksum, and it is within the limits.
[[nodiscard]] bool is_intact(const wire::Snapshot& snapshot);

/// Rebuilds a snapshot's chunks from keyframes and deltas.
class SnapshotDecoder {
public:
    struct Held : ChunkCodec::Decoded {
        ChunkId id = 0;
    };

    explicit SnapshotDecoder(const Schema& schema) : codec_(schema) {}

    /// Returns false, with nothing changed, if the snapshot is damaged or builds on one that was not decoded.
    [[nodiscard]] bool decode(const wire::Snapshot& snapshot);

    /// Of the last snapshot that was decoded, in ascending order of id.
    [[nodiscard]] std::span<const Held> chunks() const { return chunks_; }
    [[nodiscard]] Frame frame() const { return frame_; }
    [[nodiscard]] std::span<const Shape> shapes() const { return codec_.shapes(); }

private:
    /// Null if it is not held.
    [[nodiscard]] const Chunk* base_of(ChunkCodec::Header header, Frame base_frame) const;

    ChunkCodec codec_;
    Frame frame_ = 0;
    std::vector<Held> chunks_;
};

}  // namespace tickwire
