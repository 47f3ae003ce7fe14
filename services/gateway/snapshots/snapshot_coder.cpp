#include "services/gateway/snapshots/snapshot_coder.hpp"

#include <tickwire/limits.hpp>

#include <tickwire/v1/client.pb.h>

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

using Stream = google::protobuf::io::CodedOutputStream;

// A client's snapshot is put together from shared chunks. Generated code would allocate a copy of each.

enum class WireType : std::uint32_t { varint = 0, length_delimited = 2, fixed32 = 5 };

/// Appends a field's tag, and then its number or, for bytes, their length.
void append_field(std::string& bytes, int field, WireType type, std::uint64_t number) {
    std::array<std::uint8_t, 16> buffer{};
    const std::uint32_t tag = static_cast<std::uint32_t>(field) << 3U | static_cast<std::uint32_t>(type);
    std::uint8_t* end = Stream::WriteTagToArray(tag, buffer.data());
    end = type == WireType::fixed32
              ? Stream::WriteLittleEndian32ToArray(static_cast<std::uint32_t>(number), end)
              : Stream::WriteVarint64ToArray(number, end);
    bytes.append(reinterpret_cast<const char*>(buffer.data()), static_cast<std::size_t>(end - buffer.data()));
}

void append_number(std::string& bytes, int field, std::uint64_t number) {
    append_field(bytes, field, WireType::varint, number);
}

void append_bytes(std::string& bytes, int field, std::string_view value) {
    append_field(bytes, field, WireType::length_delimited, value.size());
    bytes += value;
}

}  // namespace

bool SnapshotCoder::advance(const v1::State& state) {
    if (std::cmp_greater(state.frame(), limits::integer) || std::cmp_less_equal(state.frame(), frame_) ||
        !state_.advance(state)) {
        return false;
    }
    const Frame age = static_cast<Frame>(state.frame()) - frame_;
    base_age_ = frame_ >= 0 && std::in_range<std::uint32_t>(age) ? static_cast<std::uint32_t>(age) : 0;
    frame_ += age;
    std::erase_if(chunks_, [this](const auto& entry) { return state_.find(entry.first) == nullptr; });
    return true;
}

void SnapshotCoder::follow(EntityId avatar, Viewer& viewer) const {
    if (state_.grid()) viewer.place = state_.place_of(avatar).value_or(viewer.place);
}

std::string_view SnapshotCoder::snapshot_for(Viewer& viewer, bool has_previous) {
    has_previous = has_previous && base_age_ != 0;
    const auto& grid = state_.grid();
    if (!grid) {
        Coded& shared = shared_.at(has_previous ? 1 : 0);
        if (std::exchange(shared.frame, frame_) != frame_) assemble({}, {}, has_previous, shared.bytes);
        return shared.bytes;
    }
    nearby_.clear();
    grid->find_cells_near(viewer.place, viewer.cells, nearby_);
    std::erase_if(nearby_, [this](ChunkId id) { return state_.find(id) == nullptr; });
    std::ranges::sort(nearby_);
    assemble(nearby_, viewer.cells, has_previous, message_);
    viewer.cells = nearby_;
    return message_;
}

std::string_view SnapshotCoder::plain(const v1::State& state) {
    if (std::exchange(plain_.frame, frame_) != frame_) {
        body_.clear();
        append_number(body_, v1::Snapshot::kFrameFieldNumber, state.frame());
        append_bytes(body_, v1::Snapshot::kStateFieldNumber, state.SerializeAsString());
        plain_.bytes.clear();
        append_bytes(plain_.bytes, v1::ServerMessage::kSnapshotFieldNumber, body_);
        ++counters_.snapshots_coded;
    }
    return plain_.bytes;
}

const SnapshotCoder::Coded& SnapshotCoder::coded(ChunkId id, const ChunkedState::Pair& pair, bool is_delta) {
    Coded& form = chunks_[id].at(is_delta ? 1 : 0);
    if (std::exchange(form.frame, frame_) != frame_) {
        form.bytes = state_.codec().encode(id, is_delta ? &pair.before : nullptr, pair.after, state_.whole());
        form.checksum = checksum_of(form.bytes, frame_, is_delta ? base_age_ : 0);
        ++counters_.snapshots_coded;
    }
    return form;
}

void SnapshotCoder::assemble(std::span<const ChunkId> cells, std::span<const ChunkId> held, bool has_previous,
                             std::string& bytes) {
    std::uint32_t checksum = 0;
    const auto add = [&](ChunkId id, bool is_delta) {
        const Coded& chunk = coded(id, *state_.find(id), is_delta);
        append_bytes(body_, v1::Snapshot::kChunksFieldNumber, chunk.bytes);
        checksum += chunk.checksum;
    };
    body_.clear();
    append_number(body_, v1::Snapshot::kFrameFieldNumber, static_cast<std::uint64_t>(frame_));
    if (has_previous) append_number(body_, v1::Snapshot::kBaseAgeFieldNumber, base_age_);
    add(0, has_previous);
    for (const ChunkId id : cells) add(id, has_previous && std::ranges::binary_search(held, id));
    append_field(body_, v1::Snapshot::kChecksumFieldNumber, WireType::fixed32, checksum);
    bytes.clear();
    append_bytes(bytes, v1::ServerMessage::kSnapshotFieldNumber, body_);
}

}  // namespace tickwire
