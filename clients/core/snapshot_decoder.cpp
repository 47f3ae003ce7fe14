#include "clients/core/snapshot_decoder.hpp"

#include <tickwire/limits.hpp>

#include <utility>

namespace tickwire {
namespace {

bool is_intact(const wire::Snapshot& snapshot) {
    std::uint32_t checksum = 0;
    for (const CodedChunk& coded : snapshot.chunks) checksum += coded.checksum(snapshot.frame);
    return !snapshot.chunks.empty() && checksum == snapshot.checksum && snapshot.frame >= 0 &&
           snapshot.frame <= limits::integer;
}

}  // namespace

std::optional<State> SnapshotDecoder::decode(const wire::Snapshot& snapshot) {
    if (!is_intact(snapshot)) return std::nullopt;
    State state{.frame = snapshot.frame, .room = Record{room_}};
    std::map<std::uint32_t, Chunk> chunks;
    for (const CodedChunk& coded : snapshot.chunks) {
        const Chunk* base = base_of(coded, snapshot.frame);
        if (base == nullptr) return std::nullopt;
        std::optional<Chunk> chunk =
            codec_.decode(*base, coded.data, limits::entities - state.entities.size());
        if (!chunk) return std::nullopt;
        codec_.dequantize(*chunk, state);
        chunks.insert_or_assign(coded.id, *std::move(chunk));
    }
    frame_ = snapshot.frame;
    chunks_ = std::move(chunks);
    return state;
}

const Chunk* SnapshotDecoder::base_of(const CodedChunk& coded, Frame frame) const {
    if (coded.base_age == 0) return &codec_.empty();
    const auto held = chunks_.find(coded.id);
    return held != chunks_.end() && frame - coded.base_age == frame_ ? &held->second : nullptr;
}

}  // namespace tickwire
