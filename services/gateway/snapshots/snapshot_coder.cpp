#include "services/gateway/snapshots/snapshot_coder.hpp"

#include "services/gateway/snapshots/plain_state.hpp"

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

void append_restricted(std::string& bytes, std::uint32_t audience, std::string_view data) {
    const std::size_t length =
        2 + Stream::VarintSize32(audience) + Stream::VarintSize64(data.size()) + data.size();
    append_field(bytes, v1::Snapshot::kRestrictedChunksFieldNumber, WireType::length_delimited, length);
    append_number(bytes, v1::RestrictedChunk::kAudienceFieldNumber, audience);
    append_bytes(bytes, v1::RestrictedChunk::kDataFieldNumber, data);
}

std::size_t index_of_form(std::optional<BlobDelta> form) {
    return form ? 1 + static_cast<std::size_t>(*form) : 0;
}

}  // namespace

bool SnapshotCoder::advance(const v1::Publication& publication, bool is_after_rest) {
    const Frame before = room_.state.frame();
    if (!room_.apply(publication)) return false;
    // The length of a room's silence would tell a client at rest when something last happened for others.
    const Frame age = is_after_rest ? rates_.send_every : room_.state.frame() - before;
    base_age_ = before >= 0 && std::in_range<std::uint32_t>(age) ? static_cast<std::uint32_t>(age) : 0;
    return true;
}

std::string_view SnapshotCoder::snapshot_for(const Viewer& viewer, bool has_previous, BlobDelta blob_delta) {
    const Form form = has_previous && base_age_ != 0 ? Form{blob_delta} : std::nullopt;
    if (viewer.chunks().size() > 1 || (form && !viewer.chunks().front().was_held)) {
        assemble(viewer, form, message_);
        return message_;
    }
    Coded& common = common_.at(index_of_form(form));
    if (std::exchange(common.frame, room_.state.frame()) != room_.state.frame())
        assemble(viewer, form, common.bytes);
    return common.bytes;
}

std::string_view SnapshotCoder::plain() {
    if (std::exchange(plain_.frame, room_.state.frame()) != room_.state.frame()) {
        v1::ServerMessage message;
        message.mutable_snapshot()->set_frame(static_cast<std::uint64_t>(plain_.frame));
        write_plain_state(room_.state, *message.mutable_snapshot()->mutable_state());
        message.SerializeToString(&plain_.bytes);
        ++counters_.snapshots_coded;
    }
    return plain_.bytes;
}

void SnapshotCoder::code(const ChunkEditor& editor, Form form, Coded& coded) const {
    const ChunkLayout& layout = room_.state.layout();
    coded.frame = room_.state.frame();
    coded.bytes = form ? encode_delta(layout, editor.chunk(), editor.deltas(), *form)
                       : encode_keyframe(layout, editor.chunk());
    coded.checksum = checksum_of(coded.bytes, coded.frame, form ? base_age_ : 0);
}

const SnapshotCoder::Coded& SnapshotCoder::coded(const Viewer& viewer, const Viewer::Listed& chunk,
                                                 Form form) {
    if (chunk.shared == nullptr) {
        code(viewer.own_chunk(), form, own_);
        return own_;
    }
    Coded& shared = chunk.shared->forms.at(index_of_form(form));
    if (shared.frame != room_.state.frame()) {
        code(chunk.shared->editor, form, shared);
        ++counters_.snapshots_coded;
    }
    return shared;
}

void SnapshotCoder::assemble(const Viewer& viewer, Form form, std::string& bytes) {
    body_.clear();
    append_number(body_, v1::Snapshot::kFrameFieldNumber, static_cast<std::uint64_t>(room_.state.frame()));
    if (form) append_number(body_, v1::Snapshot::kBaseAgeFieldNumber, base_age_);
    std::uint32_t checksum = 0;
    for (const Viewer::Listed& listed : viewer.chunks()) {
        const Coded& chunk = coded(viewer, listed, listed.was_held ? form : std::nullopt);
        checksum += chunk.checksum;
        listed.audience == Viewer::everyone
            ? append_bytes(body_, v1::Snapshot::kChunksFieldNumber, chunk.bytes)
            : append_restricted(body_, listed.audience, chunk.bytes);
    }
    append_field(body_, v1::Snapshot::kChecksumFieldNumber, WireType::fixed32, checksum);
    bytes.clear();
    append_bytes(bytes, v1::ServerMessage::kSnapshotFieldNumber, body_);
}

}  // namespace tickwire
