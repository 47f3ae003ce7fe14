#pragma once

#include "clients/core/wire/messages.hpp"

#include <span>
#include <vector>

namespace tickwire {

/// Whether the snapshot's chunks match its checksum, and the snapshot is within the limits.
[[nodiscard]] bool is_intact(const wire::Snapshot& snapshot);

/// Keeps a client's chunks up to date from keyframes and deltas.
class SnapshotDecoder {
public:
    struct HeldChunk : Chunk {
        /// As in `RestrictedChunk`, or 0 for everyone.
        std::uint32_t audience = 0;
    };

    explicit SnapshotDecoder(const Schema& schema) : layout_(schema) {}

    /// Returns false if the snapshot is damaged or builds on one that was not decoded. A keyframe must
    /// follow.
    [[nodiscard]] bool decode(const wire::Snapshot& snapshot);

    /// A message could not be read, and may have been the snapshot that ended a rest.
    void handle_loss() { is_at_rest_ = false; }

    // Of the last snapshot that was decoded.

    [[nodiscard]] Frame frame() const { return frame_; }
    /// In ascending order of audience, then id.
    [[nodiscard]] std::span<const HeldChunk> chunks() const { return chunks_; }
    [[nodiscard]] const DeltaEffects& effects() const { return effects_; }
    /// It had only keyframes, so any row may differ from before, whatever the effects list.
    [[nodiscard]] bool is_keyframe() const { return is_keyframe_; }

    [[nodiscard]] const ChunkLayout& layout() const { return layout_; }

private:
    /// Takes the chunk from `previous`, unless the data is a keyframe.
    [[nodiscard]] bool add(std::uint32_t audience, std::string_view data, std::span<HeldChunk>& previous);
    void drop(const HeldChunk& chunk);

    ChunkLayout layout_;
    Frame frame_ = 0;
    bool is_at_rest_ = false;
    bool is_keyframe_ = false;
    std::vector<HeldChunk> chunks_;
    DeltaEffects effects_;
};

}  // namespace tickwire
