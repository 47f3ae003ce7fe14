#pragma once

#include "clients/core/messages.hpp"

#include <map>
#include <optional>

namespace tickwire {

/// Rebuilds states from keyframes and deltas.
class SnapshotDecoder {
public:
    explicit SnapshotDecoder(const Schema& schema) : codec_(schema), room_(schema.room) {}

    /// Empty, with nothing changed, if the snapshot is damaged or builds on one that was not decoded.
    [[nodiscard]] std::optional<State> decode(const wire::Snapshot& snapshot);

private:
    /// Null if it is not held.
    [[nodiscard]] const Chunk* base_of(const CodedChunk& coded, Frame frame) const;

    ChunkCodec codec_;
    Kind room_;
    /// Of the last snapshot that was decoded.
    Frame frame_ = 0;
    std::map<std::uint32_t, Chunk> chunks_;
};

}  // namespace tickwire
