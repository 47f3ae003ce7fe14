#include "services/gateway/snapshot_coder.hpp"

#include "proto/mapping/mapping.hpp"

#include <tickwire/limits.hpp>

#include <tickwire/v1/client.pb.h>

#include <limits>
#include <utility>

namespace tickwire {
namespace {

constexpr auto max_id = static_cast<std::uint64_t>(limits::integer);

bool append(Table& table, const Shape& shape, EntityId id, std::uint32_t teleports,
            const v1::Values& values) {
    std::vector<Blob> blobs;
    for (const v1::Blob& blob : values.blobs()) blobs.push_back(from_proto(blob));
    const std::span numbers{values.numbers().data(), static_cast<std::size_t>(values.numbers_size())};
    return table.try_append(shape, id, teleports, numbers, blobs);
}

}  // namespace

SnapshotCoder::SnapshotCoder(const Schema& schema, GatewayStats& counters)
    : codec_(schema), counters_(counters), current_{.chunk = codec_.empty()} {}

bool SnapshotCoder::advance(v1::State state) {
    if (state.frame() > max_id || std::cmp_less_equal(state.frame(), current_.frame)) return false;
    std::optional<Chunk> chunk = tabulate(state);
    if (!chunk) return false;

    codec_.derive_steps(current_.chunk, *chunk);
    previous_ = std::exchange(current_, {static_cast<Frame>(state.frame()), *std::move(chunk)});
    state_ = std::move(state);
    delta_.clear();
    keyframe_.clear();
    plain_.clear();
    return true;
}

std::string_view SnapshotCoder::delta() {
    const Frame base_age = current_.frame - previous_.frame;
    if (base_age > std::numeric_limits<std::uint32_t>::max()) return keyframe();
    if (delta_.empty()) delta_ = encode(previous_.chunk, base_age);
    return delta_;
}

std::string_view SnapshotCoder::keyframe() {
    if (keyframe_.empty()) keyframe_ = encode(codec_.empty(), 0);
    return keyframe_;
}

std::string_view SnapshotCoder::plain() {
    if (plain_.empty()) {
        v1::ServerMessage message;
        message.mutable_snapshot()->set_frame(state_.frame());
        *message.mutable_snapshot()->mutable_state() = std::move(state_);
        plain_ = message.SerializeAsString();
        ++counters_.snapshots_coded;
    }
    return plain_;
}

std::optional<Chunk> SnapshotCoder::tabulate(const v1::State& state) const {
    if (std::cmp_greater(state.entities_size(), limits::entities)) return std::nullopt;
    const std::span<const Shape> shapes = codec_.shapes();
    Chunk chunk = codec_.empty();
    EntityId last_id = 0;
    for (const v1::Entity& entity : state.entities()) {
        const std::size_t kind = entity.kind();
        if (entity.id() <= last_id || entity.id() > max_id || kind + 1 >= shapes.size()) return std::nullopt;
        last_id = entity.id();
        if (!append(chunk.tables[kind], shapes[kind], last_id, entity.teleports(), entity.values())) {
            return std::nullopt;
        }
    }
    if (!append(chunk.tables.back(), shapes.back(), 0, 0, state.room())) return std::nullopt;
    return chunk;
}

std::string SnapshotCoder::encode(const Chunk& base, Frame base_age) {
    CodedChunk coded{.base_age = static_cast<std::uint32_t>(base_age),
                     .data = codec_.encode(base, current_.chunk)};
    v1::ServerMessage message;
    v1::Snapshot& snapshot = *message.mutable_snapshot();
    snapshot.set_frame(static_cast<std::uint64_t>(current_.frame));
    snapshot.set_checksum(coded.checksum(current_.frame));
    v1::Chunk& chunk = *snapshot.add_chunks();
    chunk.set_base_age(coded.base_age);
    chunk.set_data(std::move(coded.data));
    ++counters_.snapshots_coded;
    return message.SerializeAsString();
}

}  // namespace tickwire
